//! Bytes to UTF-8, as they arrive.

use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::warnings::Warnings;
use super::{Remedy, Result, TableError};

pub(super) struct Decoded<R> {
    bytes: R,
    /// `None` while all has been ASCII, which gives the detector nothing to go on.
    decoder: Option<Decoder>,
    text: io::Cursor<Vec<u8>>,
    line: u64,
    /// What to answer once `text` is used up, if nothing more will be decoded.
    end: Option<Result<()>>,
    warnings: Warnings,
}

impl<R: BufRead> Decoded<R> {
    pub fn new(bytes: R, encoding: Option<&str>, warnings: Warnings) -> Result<Self> {
        let named = |name: &str| {
            Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
                TableError::with_remedy(format!("there is no encoding {name:?}"), Remedy::NameEncoding)
            })
        };
        let decoder = encoding.map(named).transpose()?.map(Encoding::new_decoder);
        Ok(Self { bytes, decoder, text: io::Cursor::default(), line: 1, end: None, warnings })
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let bytes = self.bytes.fill_buf()?;
        let (length, last) = (bytes.len(), bytes.is_empty());
        if self.decoder.is_none() && !bytes.is_ascii() {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, false);
            let guess = detector.guess(None, Utf8Detection::Allow);
            if guess != UTF_8 && Encoding::for_bom(bytes).is_none() {
                self.warnings.add("encoding", None, || {
                    format!("it is not UTF-8 and is read as {}; see --encoding", guess.name())
                });
            }
            self.decoder = Some(guess.new_decoder());
        }
        let (text, malformed) = match &mut self.decoder {
            None => (bytes.to_vec(), None),
            Some(decoder) => {
                let room = decoder.max_utf8_buffer_length_without_replacement(length);
                let mut text = String::with_capacity(room.ok_or(io::ErrorKind::OutOfMemory)?);
                let (outcome, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, last);
                (text.into_bytes(), (outcome != DecoderResult::InputEmpty).then(|| decoder.encoding()))
            }
        };
        self.bytes.consume(length);
        self.line += text.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.text = io::Cursor::new(text);
        self.end = match malformed {
            Some(encoding) => {
                let cause = format!("this is not valid {}", encoding.name());
                Some(Err(TableError::with_remedy(cause, Remedy::NameEncoding).at(self.line)))
            }
            None => last.then_some(Ok(())),
        };
        Ok(())
    }
}

impl<R: BufRead> Read for Decoded<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty() {
            match &self.end {
                Some(end) => return end.clone().map(|()| 0).map_err(io::Error::other),
                None => self.decode_more()?,
            }
        }
        self.text.read(out)
    }
}
