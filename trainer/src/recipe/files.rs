//! A recipe's `[files]`: what it is trained on, so that one file says how a model is made.
//!
//! No checkpoint or bundle keeps these, since a path gives away its owner's name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::{Table, Value};

use crate::files::LabelledFile;
use crate::usage::Usage;

pub(super) const SECTION: &str = "files";
const DATA: &str = "{data}";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RecipeFiles {
    /// Each as `--train` takes it.
    train: Vec<String>,
    pub background: Option<PathBuf>,
    pub extra_column: Option<String>,
    pub group_column: Option<String>,
    /// A recipe that is trained first. This run starts from its encoder, and goes on learning its pairs and texts.
    pub start: Option<PathBuf>,
    pub teachers: Vec<TeacherFiles>,
    pub pairs: Vec<PairFiles>,
    /// Unlabelled texts, whose vectors the matcher learns.
    pub texts: Vec<PathBuf>,
    #[serde(skip)]
    pub labelled: Vec<LabelledFile>,
}

/// A classifier that is trained first, and then distilled from.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeacherFiles {
    pub recipe: PathBuf,
    /// Texts that only this teacher labels.
    #[serde(default)]
    pub unlabelled: Vec<PathBuf>,
}

/// Posts, each with the claim that it was judged against.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PairFiles {
    pub posts: Vec<PathBuf>,
    /// With a list, the posts name its claims by id. Without one, they give the claim's text.
    pub claims: Option<PathBuf>,
    pub claim_column: Option<String>,
    pub stance_column: Option<String>,
    /// Renames the files' stances.
    pub stances: BTreeMap<String, String>,
    /// Ids of claims whose posts nothing may learn from or be fitted on.
    pub leave_out: Vec<String>,
    /// How often each post is used. Under 1, it is a share of them.
    pub weight: f64,
    /// The share of the claims whose title is taken for a post about them.
    pub titles: f64,
    /// Learn only which side the posts take: these claims are no list that anyone would search.
    pub stance_only: bool,
}

impl Default for PairFiles {
    fn default() -> Self {
        Self {
            posts: Vec::new(),
            claims: None,
            claim_column: None,
            stance_column: None,
            stances: BTreeMap::new(),
            leave_out: Vec::new(),
            weight: 1.0,
            titles: 0.0,
            stance_only: false,
        }
    }
}

impl RecipeFiles {
    /// `recipe` is a built-in one's name, or a file. Its paths start from its own folder, or with `{data}`.
    pub fn of(recipe: &str, data: Option<&Path>) -> Result<Self> {
        let mut table: Table = super::resolve::text(recipe)?.parse().with_context(|| recipe.to_owned())?;
        let section = table.remove(SECTION).unwrap_or(Value::Table(Table::new()));
        let mut files: Self = section.try_into().map_err(|error: toml::de::Error| {
            Usage::error(format!(
                "{recipe}: [files] is not valid: {}",
                error.to_string().trim().replace('\n', " ")
            ))
        })?;
        if files
            .pairs
            .iter()
            .any(|set| !((0.0..=100.0).contains(&set.weight) && (0.0..=1.0).contains(&set.titles)))
        {
            return Err(Usage::error(format!(
                "{recipe}: weight must be from 0 to 100, and titles from 0 to 1"
            )));
        }
        let labelled = files.train.iter().map(|file| file.parse().map_err(Usage::error));
        files.labelled = labelled.collect::<Result<_>>()?;
        let folder = Path::new(recipe).parent().unwrap_or(Path::new(""));
        for path in files.paths() {
            *path = match (path.strip_prefix(DATA), data) {
                (Ok(rest), Some(data)) => data.join(rest),
                (Ok(_), None) => {
                    return Err(Usage::error(format!(
                        "{recipe} reads {}; give that folder with --data",
                        path.display()
                    )));
                }
                (Err(_), _) => folder.join(&path),
            };
        }
        Ok(files)
    }

    fn paths(&mut self) -> Vec<&mut PathBuf> {
        let mut paths = Vec::from_iter(self.labelled.iter_mut().map(|file| &mut file.path));
        paths.extend(self.background.iter_mut().chain(&mut self.start).chain(&mut self.texts));
        for TeacherFiles { recipe, unlabelled } in &mut self.teachers {
            paths.extend(unlabelled.iter_mut().chain([recipe]));
        }
        for PairFiles { posts, claims, .. } in &mut self.pairs {
            paths.extend(posts.iter_mut().chain(claims));
        }
        paths
    }
}
