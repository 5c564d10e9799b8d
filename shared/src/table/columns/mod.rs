//! Finds which column holds what.

mod cells;
mod names;
mod platforms;
mod role;
mod shape;

use std::borrow::Cow;

pub use cells::ABSENT;
pub use names::find_column;
pub(super) use names::{fold, list, same_name};
pub(super) use platforms::X;
pub(super) use role::QUOTE;
pub use role::Role;
pub(super) use shape::{Fields, Shape, TEXT};

use self::cells::Cells;
use super::warnings::Warnings;
use super::{Labels, Options, Remedy, Result, Setting, TableError};

/// Places in the header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Columns {
    pub text: usize,
    pub label: Option<usize>,
    pub id: Option<usize>,
    pub context: Option<usize>,
    shape: Option<&'static Shape>,
}

impl Columns {
    pub(super) fn find(header: &[String], options: &Options, warnings: &Warnings) -> Result<Self> {
        let refuse =
            |role, cause| TableError::with_remedy(cause, Remedy::NameColumn { role, among: header.to_vec() });
        let missing = |role: Role| {
            let wanted = role.named(options).map_or(String::new(), |name| format!(" {name:?}"));
            refuse(role, format!("no {role} column{wanted} among {}", list(header.iter())))
        };
        let find = |role: Role| {
            let found = role.candidates(header, options);
            let names = || list(found.iter().map(|&column| &header[column]));
            match found[..] {
                [] if role.named(options).is_some() => Err(missing(role)),
                [] => Ok(None),
                [only] => Ok(Some(only)),
                [first, ..] if role == Role::Id => {
                    if fold(&header[first]) != "idstr" {
                        warnings.add_about(Setting::Column(role), "ids", None, || {
                            format!("the ids are taken from the first of {}", names())
                        });
                    }
                    Ok(Some(first))
                }
                [first, second, ..] if header[first] == header[second] => Err(TableError::new(
                    format!("two columns are called {:?}", header[first]),
                    "rename or remove one",
                )),
                [first, ..] if role == Role::Claim => Ok(Some(first)),
                _ => Err(refuse(role, format!("the {role} column could be any of {}", names()))),
            }
        };
        let (_, text) = options.content.row_and_role();
        Ok(Self {
            text: find(text)?.ok_or_else(|| missing(text))?,
            label: match options.labels {
                Labels::Required => Some(find(Role::Label)?.ok_or_else(|| missing(Role::Label))?),
                Labels::Optional => find(Role::Label)?,
                Labels::Ignored => None,
            },
            id: if options.no_id_column { None } else { find(Role::Id)? },
            context: find(Role::Context)?,
            shape: Cells::shape_of(header, options),
        })
    }

    /// Gives a row another text, and empties the columns that would be read in its place or before it.
    pub fn replace_text(&self, cells: &mut [String], header: &[String], text: &str) {
        let rivals =
            self.shape.into_iter().flat_map(Shape::text_paths).filter_map(|path| find_column(header, &path));
        rivals.filter(|&column| Some(column) != self.context).for_each(|column| cells[column].clear());
        text.clone_into(&mut cells[self.text]);
    }

    /// A row's text. In a table of a known shape, another column may hold it in full.
    pub(super) fn text_in<'a>(
        &self,
        cells: &'a [String],
        header: &[String],
        options: &Options,
    ) -> Cow<'a, str> {
        let fullest = self.shape.and_then(|shape| shape.text(&Cells { header, cells }, options));
        fullest.map_or(Cow::Borrowed(&cells[self.text]), Cow::Owned)
    }
}
