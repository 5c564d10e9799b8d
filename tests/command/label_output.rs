//! `label` in a pipeline, and the files that it writes.

use std::io::{BufRead, BufReader, Write};

use crate::harness::{Outcome, Scratch, tiny_model};
use crate::label::label;

fn many_rows(count: usize) -> String {
    (0..count)
        .fold("id,text\n".to_owned(), |file, id| file + &format!("{id},the bus to town is late again {id}\n"))
}

fn files(scratch: &Scratch) -> usize {
    std::fs::read_dir(scratch.path("")).unwrap().count()
}

#[test]
fn rows_keep_their_order_across_batches() {
    let results = Scratch::new()
        .pipe(&["label", "-m", &tiny_model(), "-i", "-", "-f", "jsonl"], many_rows(3000))
        .json();
    assert!(
        results.iter().map(|result| result["id"].as_str().unwrap().parse::<usize>().unwrap()).eq(0..3000)
    );
}

#[test]
fn each_row_is_answered_before_the_next_is_sent() {
    for (header, row) in [("", "a post\n"), ("id,text\r\n", "1,a post\r\n"), ("", "{\"text\": \"a post\"}\n")]
    {
        let scratch = Scratch::new();
        let mut child =
            scratch.command(&["label", "-m", &tiny_model(), "-i", "-", "-f", "jsonl"]).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        input.write_all(header.as_bytes()).unwrap();
        for _ in 0..3 {
            input.write_all(row.as_bytes()).unwrap();
            assert!(answers.next().unwrap().unwrap().contains("too_short"));
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (scratch, model) = (Scratch::new(), tiny_model());
    scratch.write("a.csv", many_rows(10));
    for args in [&["label", "-m", &model, "-i", "a.csv"][..], &["inspect", &model], &["completions", "zsh"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::from(scratch.command(args).stdout(writer).output().unwrap());
        assert_eq!(outcome.succeeded().stderr, "", "{args:?}");
    }
}

#[test]
fn a_failed_run_leaves_the_earlier_output_and_nothing_else() {
    let scratch = Scratch::new();
    scratch.write("a.csv", many_rows(1500) + "7,\"open\n").write("out.csv", "earlier");
    label(&scratch, &["-i", "a.csv", "-o", "out.csv"]).failed(1, &["a.csv, line 1502", "not closed"]);
    assert_eq!((scratch.read("out.csv").as_str(), files(&scratch)), ("earlier", 2));
}

#[test]
fn the_outputs_extension_sets_the_format_unless_one_is_given() {
    let scratch = Scratch::new();
    for (args, start) in
        [(&["a.JSONL"][..], "{\"id\""), (&["a.txt"], "id  "), (&["a.csv", "-f", "promid"], "id,label\n")]
    {
        let outcome = label(&scratch, &[&["a post", "--output"], args].concat()).succeeded();
        assert!(scratch.read(args[0]).starts_with(start) && outcome.stdout.is_empty());
    }
}

#[test]
fn an_output_never_replaces_an_input() {
    let (scratch, file) = (Scratch::new(), "text,label\na post,misinfo\n");
    scratch.write("a.csv", file);
    std::fs::hard_link(scratch.path("a.csv"), scratch.path("b.csv")).unwrap();
    label(&scratch, &["-i", "a.csv", "-o", "./a.csv"]).failed(2, &["replace its own input"]);
    label(&scratch, &["-i", "a.csv", "-o", "b.csv"]).failed(2, &["a.csv"]);
    label(&scratch, &["a post", "--corrections", "a.csv", "-o", "a.csv"]).failed(2, &["a.csv"]);
    let redirected = std::fs::File::open(scratch.path("a.csv")).unwrap();
    let output = scratch.command(&["label", "-o", "a.csv"]).stdin(redirected).output().unwrap();
    Outcome::from(output).failed(2, &["standard input"]);
    assert_eq!(scratch.read("a.csv"), file);
}

#[cfg(unix)]
#[test]
fn an_output_has_ordinary_permissions_or_those_it_had() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::new();
    let mode = |name| std::fs::metadata(scratch.path(name)).unwrap().permissions().mode() & 0o777;
    scratch.write("ordinary", "").write("private.csv", "");
    std::fs::set_permissions(scratch.path("private.csv"), PermissionsExt::from_mode(0o600)).unwrap();
    std::os::unix::fs::symlink("private.csv", scratch.path("link.csv")).unwrap();
    for name in ["new.csv", "link.csv"] {
        label(&scratch, &["a post", "-o", name]).succeeded();
    }
    assert_eq!([mode("new.csv"), mode("private.csv")], [mode("ordinary"), 0o600]);
    assert_eq!(scratch.read("private.csv"), scratch.read("new.csv"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_no_file() {
    let scratch = Scratch::new();
    let mut child =
        scratch.command(&["label", "-m", &tiny_model(), "-i", "-", "-o", "out.csv"]).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // The title's warning comes with the first batch, by when the output has been started.
    input.write_all(b"Title\nid,text\n1,a post\n").unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(files(&scratch), 1);
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!((child.wait().unwrap().code(), files(&scratch)), (Some(130), 0));
}
