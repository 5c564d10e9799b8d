//! Batches of rows, read on a thread of their own while the model works on the last one.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::{Result, anyhow};
use claimsift_core::table::{Labels, Row};

use crate::files::{Input, TableArgs};

/// With as many again waiting, these bound the memory that a file of any length takes.
const BATCH_ROWS: usize = 512;
const BATCH_BYTES: usize = 256 << 10;

enum Event {
    Header { names: Vec<String>, id: Option<usize> },
    Row(Row),
    Warning(String),
    End(Result<()>),
}

#[derive(Default)]
pub struct Batch {
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
}

pub struct Feed {
    events: Receiver<Event>,
    /// The input's columns so far, and the one with its ids.
    pub header: Vec<String>,
    pub id_column: Option<usize>,
    end: Option<Result<()>>,
}

impl Feed {
    fn new(events: Receiver<Event>) -> Self {
        Self { events, header: Vec::new(), id_column: None, end: None }
    }

    pub fn of_texts(texts: &[String], context: Option<&str>) -> Self {
        let context = context.map(str::to_owned);
        let row = |(text, line): (&String, u64)| {
            let (id, cells) = (line.to_string(), [text.clone()].into_iter().chain(context.clone()).collect());
            Event::Row(Row { id, text: text.clone(), context: context.clone(), label: None, line, cells })
        };
        let (sender, events) = sync_channel(texts.len() + 1);
        texts.iter().zip(1..).map(row).chain([Event::End(Ok(()))]).for_each(|event| _ = sender.send(event));
        let header = ["text"].into_iter().chain(context.and(Some("context"))).map(str::to_owned).collect();
        Self { header, ..Self::new(events) }
    }

    pub fn of_input(input: Input, args: TableArgs) -> Self {
        let (sender, events) = sync_channel(BATCH_ROWS);
        std::thread::spawn(move || sender.send(Event::End(read(input, &args, &sender))).ok());
        Self::new(events)
    }

    /// Waits for one row, then takes those that are ready: a slow pipe gets each answer at once.
    /// A file without rows gives one empty batch. An error comes after the rows before it.
    pub fn next_batch(&mut self) -> Result<Option<Batch>> {
        let (mut batch, mut bytes) = (Batch::default(), 0);
        if let Some(end) = self.end.take() {
            return end.map(|()| None);
        }
        while self.end.is_none() && batch.rows.len() < BATCH_ROWS && bytes < BATCH_BYTES {
            let event = if batch.rows.is_empty() {
                self.events.recv().map_err(|_| anyhow!("the input is damaged, and could not be read"))?
            } else {
                let Ok(event) = self.events.try_recv() else { break };
                event
            };
            match event {
                Event::Header { names, id } => (self.header, self.id_column) = (names, id),
                Event::Row(row) => {
                    bytes += row.cells.iter().map(String::len).sum::<usize>();
                    batch.rows.push(row);
                }
                Event::Warning(warning) => batch.warnings.push(warning),
                Event::End(Err(error)) if batch.rows.is_empty() => return Err(error),
                Event::End(end) => self.end = Some(end),
            }
        }
        Ok(Some(batch))
    }
}

fn read(input: Input, args: &TableArgs, events: &SyncSender<Event>) -> Result<()> {
    let send = |event| events.send(event).map_err(|_| anyhow!("the output has ended"));
    let mut reader = args.reader(input, Labels::Ignored)?;
    let mut width = 0;
    loop {
        let row = reader.next().transpose()?;
        if reader.header().len() > width {
            width = reader.header().len();
            send(Event::Header { names: reader.header().to_vec(), id: reader.columns().id })?;
        }
        reader.take_warnings().into_iter().map(Event::Warning).try_for_each(send)?;
        let Some(row) = row else { return Ok(()) };
        send(Event::Row(row))?;
    }
}
