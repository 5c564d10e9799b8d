use claimsift_core::table::{Labels, Options, Reader, Remedy, Row, TableError};
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::prelude::*;

/// The user's answers to earlier questions.
#[derive(Deserialize)]
struct Choices {
    text: Option<String>,
    label: Option<String>,
    encoding: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Table {
    header: Vec<String>,
    id_column: Option<usize>,
    posts: Vec<Post>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Post {
    id: String,
    text: String,
    label: Option<String>,
    cells: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    Table(Table),
    Refusal(serde_json::Value),
}

#[wasm_bindgen]
pub fn read(bytes: &[u8], name: &str, choices: &str, max_posts: usize) -> Result<String, JsError> {
    let Choices { text, label, encoding } = serde_json::from_str(choices)?;
    let options = Options {
        text_column: text,
        label_column: label,
        encoding,
        labels: Labels::Optional,
        ..Options::default()
    };
    let outcome = table(bytes, name, &options, max_posts).map_or_else(refusal, Outcome::Table);
    Ok(serde_json::to_string(&outcome)?)
}

fn table(bytes: &[u8], name: &str, options: &Options, max_posts: usize) -> Result<Table, TableError> {
    let mut reader = Reader::open(bytes, name, options)?;
    let rows: Vec<Row> = reader.by_ref().take(max_posts + 1).collect::<Result<_, _>>()?;
    if rows.len() > max_posts {
        let cause = format!("it has more than the page's limit of {max_posts} posts");
        let error = TableError::new(cause, "split it, or use the claimsift command");
        return Err(TableError { file: name.to_owned(), ..error });
    }
    let post = |Row { id, text, label, cells, .. }| Post { id, text, label, cells };
    Ok(Table {
        header: reader.header().to_vec(),
        id_column: reader.columns().id,
        posts: rows.into_iter().map(post).collect(),
        warnings: reader.take_warnings(),
    })
}

/// Where the command would name an option, the page asks a question.
fn refusal(error: TableError) -> Outcome {
    let question = match &error.remedy {
        Remedy::NameColumn { role, among } => json!({ "about": role, "among": among }),
        Remedy::NameEncoding => json!({ "about": "encoding" }),
        Remedy::Other(_) | Remedy::InCause => {
            return Outcome::Refusal(json!({ "message": error.to_string(), "question": null }));
        }
    };
    Outcome::Refusal(json!({ "message": format!("{}: {}.", error.file, error.cause), "question": question }))
}
