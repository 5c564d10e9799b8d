//! A recipe may name others, which are trained first, each in a folder inside its own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use candle_core::Device;

use super::Request;
use crate::data::matching::MatchingCorpus;
use crate::data::{Corpus, DataArgs, Teachers, Unlabelled, read_unlabelled_in_groups};
use crate::energy::EnergyArgs;
use crate::models;
use crate::recipe::{Recipe, RecipeFiles};
use crate::terminal;
use crate::usage::Usage;

/// Recipes that name one another in a circle end here.
const MAX_DEPTH: usize = 8;

/// What all stages of one command share.
pub struct Stages<'a> {
    /// What `{data}` stands for.
    pub data_folder: Option<&'a Path>,
    pub seed: u64,
    pub resume: bool,
    pub device: &'a Device,
    pub energy: &'a EnergyArgs,
}

pub struct Stage {
    pub folder: PathBuf,
    pub recipe: Recipe,
    pub files: RecipeFiles,
    /// From the command line.
    pub data: DataArgs,
    pub teachers: Option<Teachers>,
}

impl Stages<'_> {
    pub fn train(&self, stage: Stage) -> Result<()> {
        self.train_within(stage, 0).map(drop)
    }

    /// Returns the stage's pairs and texts, with those that it took over from its start.
    fn train_within(&self, stage: Stage, depth: usize) -> Result<MatchingCorpus> {
        ensure!(depth < MAX_DEPTH, "the recipes name one another in a circle");
        let Stage { folder, recipe, files, data, mut teachers } = stage;
        let data = data.with_files(&files);
        // Faults in these files show before hours are spent on earlier stages.
        let labelled = (!data.train.is_empty()).then(|| Corpus::read(&data)).transpose()?;
        let mut all_pairs = MatchingCorpus::read(&files.pairs, &files.texts, &data.table)?;
        if !self.resume && (files.start.is_some() || !files.teachers.is_empty()) {
            super::begin::refuse_to_overwrite(&folder)?;
        }

        for teacher in &files.teachers {
            let bundle = self.train_earlier(&teacher.recipe, &folder, depth)?.0.join("model.claimsift");
            let name = bundle.display().to_string();
            let all = teachers.get_or_insert(Teachers { models: Vec::new(), unlabelled: Vec::new() });
            for path in &teacher.unlabelled {
                let examples = read_unlabelled_in_groups(path, &data.table, 0, data.group_column.as_deref())?;
                all.unlabelled.push(Unlabelled { teacher: Some(all.models.len()), examples });
            }
            all.models.push((name.clone(), models::load_teacher(&name)?));
        }
        let mut start = None;
        if let Some(recipe) = &files.start {
            let (earlier_folder, earlier) = self.train_earlier(recipe, &folder, depth)?;
            all_pairs = earlier.followed_by(all_pairs);
            start = Some(earlier_folder);
        }

        let matching = Some(&all_pairs).filter(|corpus| !corpus.sets.is_empty());
        let corpus = match (labelled, matching) {
            (_, None) if !files.texts.is_empty() => {
                return Err(Usage::error("--texts are for a matcher; add --pairs"));
            }
            (Some(corpus), _) => corpus,
            (None, Some(matching)) => Corpus::of_pairs(&matching.sets, &data)?,
            (None, None) => {
                return Err(Usage::error(
                    "there is nothing to train on; give --train, or --pairs for a matcher",
                ));
            }
        };
        let request = Request {
            folder: &folder,
            recipe,
            seed: self.seed,
            corpus: &corpus,
            matching,
            teachers: teachers.as_ref(),
            start: start.as_deref(),
            resume: self.resume,
        };
        if depth == 0 || !super::is_done(&request)? {
            super::train(request, self.device, self.energy)?;
        }
        Ok(all_pairs)
    }

    fn train_earlier(&self, recipe: &Path, within: &Path, depth: usize) -> Result<(PathBuf, MatchingCorpus)> {
        let (name, folder) =
            (recipe.display().to_string(), within.join(recipe.file_stem().unwrap_or_default()));
        terminal::tell(format!("{name} comes first, in {}", folder.display()));
        let stage = Stage {
            folder: folder.clone(),
            recipe: Recipe::resolve(&name, &[])?,
            files: RecipeFiles::of(&name, self.data_folder)?,
            data: DataArgs::default(),
            teachers: None,
        };
        Ok((folder, self.train_within(stage, depth + 1).context(name)?))
    }
}
