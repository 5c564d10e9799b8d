use crate::harness::Scratch;

#[test]
fn help_has_examples() {
    for command in [&[][..], &["label"], &["index"], &["import"], &["export"], &["serve"], &["completions"]] {
        let help = Scratch::new().run(&[command, &["--help"]].concat()).succeeded().stdout;
        assert!(help.contains("Examples:\n"), "{command:?}");
    }
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Scratch::new().run(&["completions", shell]).succeeded().stdout;
        assert!(script.contains("text-column"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_format() {
    let scratch = Scratch::new();
    let script = scratch.run(&["completions", "bash"]).succeeded().stdout
        + "COMP_WORDS=(claimsift label --format pr); COMP_CWORD=3; _claimsift claimsift pr --format; echo $COMPREPLY";
    scratch.write("try.bash", script);
    let output = std::process::Command::new("bash").arg(scratch.path("try.bash")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "promid\n");
}

#[test]
fn wrong_usage_has_status_2() {
    let scratch = Scratch::new();
    scratch.run(&["lable"]).failed(2, &["label"]);
    scratch.run(&["label", "a text", "--input", "posts.csv"]).failed(2, &["--input"]);
    scratch.run(&["label", "a text", "--prevalence", "5"]).failed(2, &["0.01"]);
    scratch.run(&["label", "a text", "--output", "results.xlsx"]).failed(2, &[".csv", "--format"]);
}
