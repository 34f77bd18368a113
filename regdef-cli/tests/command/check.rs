use crate::run::{piped, regdef, transcript};
use insta::assert_snapshot;

/// Leaves out the sizes of tables, which are private to the compiler and pinned by its own tests.
fn without_sizes(text: &str) -> String {
    let is_size = |line: &&str| {
        ["  tables ", "  bytes by table ", "                  "]
            .iter()
            .any(|start| line.starts_with(start))
    };
    text.lines().filter(|line| !is_size(line)).collect::<Vec<_>>().join("\n")
}

#[test]
fn reports() {
    assert_snapshot!(without_sizes(&transcript(&[
        "check gpu.rs",
        "check mistakes.rs",
        "check mistakes.rs --name Doubtful",
    ])));
}

#[test]
fn the_tables_add_up_to_their_total() {
    let summary = regdef(&["check", "arm"]).success().replace(',', "");
    let (_, sizes) = summary.split_once("  tables ").unwrap();
    let sizes: Vec<usize> = sizes.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    assert!(sizes[0] > 10_000 && sizes[1..].is_sorted_by(|a, b| a >= b), "{summary}");
    assert_eq!(sizes[0], sizes[1..].iter().sum::<usize>());
}

#[test]
fn an_error_about_no_token_points_at_the_call() {
    piped("\n\nregdef::register_file! {}", &["check", "-"]).assert_refused("<stdin>:3:9");
}

#[test]
fn places_do_not_depend_on_how_the_file_was_saved() {
    let text = "/* é */ register_file! { struct F; reg R { bitz = 1 } }\n";
    for (saved, place) in [
        (text.to_owned(), "<stdin>:1:44"),
        (format!("\u{feff}{text}"), "<stdin>:1:44"),
        (format!("\n\n{text}").replace('\n', "\r\n"), "<stdin>:3:44"),
        (text.replace(' ', "\t"), "<stdin>:1:44"),
    ] {
        piped(saved, &["check", "-"]).assert_refused(place);
    }
}
