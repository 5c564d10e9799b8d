//! Fetches a file into hf-hub's cache.
//!
//! hf-hub's own client reads a file's commit from a ranged GET, where some mirrors leave it out.
//! This asks with HEAD, as Python's client does.

use std::env;
use std::io::Read;

use anyhow::{Context, Result, bail};
use hf_hub::{Cache, Repo};
use indicatif::{ProgressBar, ProgressStyle};
use ureq::AgentBuilder;

use crate::files::WholeFile;

pub fn download(cache: &Cache, id: &str, name: &str) -> Result<()> {
    let endpoint = env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
    let endpoint = endpoint.trim_end_matches('/');
    let url = format!("{endpoint}/{id}/resolve/main/{name}");
    let token = env::var("HF_TOKEN").ok().or_else(|| Cache::from_env().token());
    let request = |method, url: &str, redirects| {
        let timeout = std::time::Duration::from_secs(300);
        let agent =
            AgentBuilder::new().try_proxy_from_env(true).timeout_read(timeout).redirects(redirects).build();
        let request = agent.request(method, url);
        token.iter().fold(request, |request, token| request.set("authorization", &format!("Bearer {token}")))
    };
    // A large file's commit stands on the redirect to its storage, and a renamed model's after the redirect.
    let mut head = request("HEAD", &url, 0).call()?;
    if let (None, Some(path)) =
        (head.header("x-repo-commit"), head.header("location").filter(|to| to.starts_with('/')))
    {
        head = request("HEAD", &format!("{endpoint}{path}"), 0).call()?;
    }
    let commit = head.header("x-repo-commit").context("the reply names no commit")?;
    if commit.is_empty() || !commit.chars().all(|c| c.is_ascii_hexdigit()) {
        bail!("the reply names the commit {commit:?}");
    }

    let reply = request("GET", &url, 5).call()?;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")?;
    let size = reply.header("content-length").and_then(|size| size.parse().ok());
    let bar = ProgressBar::new(size.unwrap_or(0)).with_style(style).with_message(name.to_owned());
    let folder = cache.path().join(Repo::model(id.into()).folder_name()).join("snapshots").join(commit);
    std::fs::create_dir_all(&folder)?;
    let mut file = WholeFile::create(&folder.join(name))?;
    let (mut body, mut buffer) = (bar.wrap_read(reply.into_reader()), vec![0; 1 << 20]);
    while let count @ 1.. = body.read(&mut buffer)? {
        file.append(&buffer[..count])?;
    }
    bar.finish_and_clear();
    file.finish()?;
    Ok(cache.model(id.into()).create_ref(commit)?)
}
