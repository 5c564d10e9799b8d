use std::cell::RefCell;
use std::rc::Rc;

/// What was assumed in order to go on reading. Every stage of one reader adds to the same list.
#[derive(Clone, Default)]
pub(super) struct Warnings(Rc<RefCell<List>>);

#[derive(Default)]
struct List {
    given: Vec<&'static str>,
    waiting: Vec<(Option<u64>, String)>,
}

impl Warnings {
    /// Only the first warning of each `kind` is kept, so a file's length does not flood the user.
    pub fn add(&self, kind: &'static str, line: Option<u64>, message: impl FnOnce() -> String) {
        let mut list = self.0.borrow_mut();
        if !list.given.contains(&kind) {
            list.given.push(kind);
            list.waiting.push((line, message()));
        }
    }

    pub fn take(&self, file: &str) -> Vec<String> {
        let place = |(line, message)| match line {
            Some(line) => format!("{file}, line {line}: {message}"),
            None => format!("{file}: {message}"),
        };
        self.0.borrow_mut().waiting.drain(..).map(place).collect()
    }
}
