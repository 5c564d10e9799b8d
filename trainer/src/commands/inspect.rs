use anyhow::Result;
use claimsift_core::bundle::Bundle;

/// Show what a model holds
#[derive(clap::Args)]
pub struct Args {
    /// tweets, climate, or the path of a .claimsift file
    #[arg(default_value = "tweets")]
    model: String,
}

pub fn run(args: Args) -> Result<()> {
    let bytes = crate::models::bytes(&args.model)?;
    println!("{}", serde_json::to_string_pretty(&Bundle::parse(&bytes)?.manifest)?);
    Ok(())
}
