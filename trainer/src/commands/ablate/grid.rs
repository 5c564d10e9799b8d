//! The `--vary` arguments, multiplied out.

use std::str::FromStr;

/// The choices along one axis, each a list of `KEY=VALUE`.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis(Vec<Vec<String>>);

impl FromStr for Axis {
    type Err = String;

    fn from_str(argument: &str) -> Result<Self, String> {
        let (keys, choices) = argument.split_once('=').ok_or("write it as KEY=A,B or KEY:KEY=A:A,B:B")?;
        let keys = split(keys, ':');
        let choice = |choice: &str| {
            let values = split(choice, ':');
            if values.len() != keys.len() || values.contains(&"") {
                return Err(format!("{choice:?} does not give one value for each of {}", keys.join(", ")));
            }
            Ok(keys.iter().zip(values).map(|(key, value)| format!("{key}={value}")).collect())
        };
        split(choices, ',').into_iter().map(choice).collect::<Result<_, _>>().map(Self)
    }
}

/// Splits outside brackets, since a value may be a list.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == separator && depth == 0
    });
    parts.map(str::trim).collect()
}

/// Every combination of one choice from each axis.
pub fn cases(axes: &[Axis]) -> Result<Vec<Vec<String>>, String> {
    let mut keys = std::collections::HashSet::new();
    let settings = axes.iter().flat_map(|Axis(choices)| &choices[0]);
    if let Some((key, _)) =
        settings.filter_map(|setting| setting.split_once('=')).find(|(key, _)| !keys.insert(*key))
    {
        return Err(format!("{key} is varied twice; list its values in one --vary"));
    }
    Ok(axes.iter().fold(vec![Vec::new()], |cases, Axis(choices)| {
        cases.iter().flat_map(|case| choices.iter().map(move |choice| [&case[..], choice].concat())).collect()
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_multiply_and_joined_keys_move_together() {
        let axes = ["a:b=0:1, 1:0", "c=[1,2],[]"].map(|axis| axis.parse().unwrap());
        let joined: Vec<_> = cases(&axes).unwrap().iter().map(|case| case.join(" ")).collect();
        assert_eq!(joined, ["a=0 b=1 c=[1,2]", "a=0 b=1 c=[]", "a=1 b=0 c=[1,2]", "a=1 b=0 c=[]"]);
    }

    #[test]
    fn a_choice_with_too_few_values_is_refused() {
        assert!(["a", "a=", "a=1,", "a:b=1"].iter().all(|axis| axis.parse::<Axis>().is_err()));
    }
}
