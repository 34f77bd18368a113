//! The map as a person uses it: with real keys and clicks, its address, and a narrow window.

use crate::chromium::{Page, try_regdef};
use serde_json::json;

#[test]
fn a_second_search_replaces_the_first() {
    let mut page = Page::open("amdgpu", "");
    page.write("/v[4:7]").press("Enter");
    assert_eq!(page.get("text('#details h2')"), "v[4:7]");
    page.write("/s[100:101]").press("Enter");
    assert_eq!(
        page.get("[text('#details h2'), location.hash]"),
        json!(["s[100:101]", "#SGPR100_SGPR101"])
    );
    assert_eq!(page.get("document.title"), "s[100:101] · Amdgpu: register map");

    // This bar is thin, and wider than the window.
    assert_eq!(page.write("/v[31:62]").press("Enter").get("isLabelled()"), true);
    // The last bar of a track is not drawn until the keys lead to it.
    page.write("/v[4:7]").press("Enter").write("/").press("Tab End");
    assert_eq!(page.get("isInSight(document.activeElement)"), true);
    page.press("Enter");
    assert_eq!(page.get("text('#details h2')"), "v[1020:1023]");
}

#[test]
fn the_focus_stays_in_the_panel() {
    let is_in_panel = "all('#details')[0].contains(document.activeElement)";
    let mut page = Page::open("arm", "");
    page.write("/q1").press("Enter Tab Tab");
    assert_eq!(page.get("focused()"), "D2");
    page.press("Enter");
    assert_eq!(page.get(&format!("[location.hash, {is_in_panel}]")), json!(["#D2", true]));
    assert_eq!(page.press("Tab Tab").get("focused()"), "S4");

    page.write("/FPWithVPR").press("Enter");
    page.run("all('#details .chips button').at(-1).focus();");
    assert_eq!(page.press("Enter").get("focused()"), "D8");
}

#[test]
fn the_search_comes_first_and_the_bars_are_one_stop() {
    let mut page = Page::open("arm", "Q0");
    let stops = [(); 3].map(|()| page.press("Tab").get("focused()"));
    assert_eq!(stops, ["search", "Q0", "clear"]);

    page.write("/").press("Tab");
    let keys = ["ArrowRight", "ArrowLeft", "End", "Home"];
    assert_eq!(keys.map(|key| page.press(key).get("focused()")), ["Q1", "Q0", "Q15", "Q0"]);
    let top = "document.activeElement.offsetTop";
    let start = page.get(top).as_i64();
    assert!(page.press("ArrowDown").get(top).as_i64() > start);
    assert_eq!(
        page.press("ArrowUp ArrowRight Enter").get("[lit().picked, focused()]"),
        json!([["Q1"], "Q1"])
    );
}

#[test]
fn arrow_keys_reach_every_bar() {
    let mut page = Page::open("machine.rs", "");
    let bars = page.get("names('.bar')");
    let mut reached = vec![page.press("Tab Tab").get("focused()")];
    let mut done = 0;
    while let Some(name) = reached.get(done).cloned() {
        for key in ["ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp"] {
            page.run(&format!("all('.bar[data-name={name}]')[0].focus();"));
            let next = page.press(key).run("return focused();");
            reached.extend((!reached.contains(&next)).then_some(next));
        }
        done += 1;
    }
    reached.sort_by_key(|name| name.as_str().map(String::from));
    assert_eq!(json!(reached), bars);
}

#[test]
fn an_address_takes_any_name_or_spelling() {
    let picked = "lit().picked[0] ?? text('#details [role=alert]')";
    let mut page = Page::open("arm", "q1");
    assert_eq!(page.get(picked), "Q1");
    for (fragment, wanted) in [
        ("D2_D3", "Q1"),
        ("ip", "R12"),
        ("{d0, d2}", "D0_D2"),
        ("q", "Nothing has the name or spelling “q”."),
        ("%zz", "Nothing has the name or spelling “%zz”."),
    ] {
        page.run(&format!("location.hash = {fragment:?};"));
        assert_eq!(page.get(picked), wanted);
    }
    assert_eq!(Page::open("gpu.rs", "v[4:7]").get("text('#details h2')"), "v[4:7]");
    assert_eq!(Page::open("x86_64", "%eax").get(picked), "EAX");
}

#[test]
fn registers_that_share_a_spelling_show_their_names() {
    let mut page = Page::open("riscv", "");
    page.write("/v8").press("Enter");
    let shown = page.get("[...listUnder('Part of').children].map((chip) => chip.textContent)");
    let shown: Vec<String> = serde_json::from_value(shown).unwrap();
    assert!(shown.contains(&"V8M2".into()) && shown.contains(&"V7_V8".into()), "{shown:?}");
    let are_unlike =
        "new Set(all('.bar').map((bar) => bar.textContent)).size === all('.bar').length";
    assert_eq!(page.get(are_unlike), true);
}

#[test]
fn a_mouse_clears_the_pick_and_finds_the_sets() {
    let state = "[location.hash, lit().picked]";
    let mut page = Page::open("arm", "Q1");
    assert_eq!(page.click("#clear").get(state), json!(["", []]));
    assert_eq!(page.click(".bar[data-name=R4]").get(state), json!(["#R4", ["R4"]]));
    page.click("#sets [data-name=CalleeSaved]");
    assert_eq!(
        page.get("[location.hash, lit().member.includes('R4')]"),
        json!(["#CalleeSaved", true])
    );
}

#[test]
fn escape_closes_the_results_before_it_clears_the_pick() {
    let state = "[all('#results')[0].hidden, lit().picked, focused()]";
    let mut page = Page::open("arm", "Q1");
    assert_eq!(page.write("/d1").press("ArrowDown").get(state), json!([false, ["Q1"], "D1"]));
    assert_eq!(page.press("Escape").get(state), json!([true, ["Q1"], "search"]));
    assert_eq!(page.press("Escape").get(state), json!([true, [], "search"]));
}

#[test]
fn the_class_tree_follows_the_pick() {
    let is_shown = "isInSight(all('#classes [data-role=picked]')[0])";
    let mut page = Page::open("arm", "");
    let last = page.get("all('#classes button').at(-1).dataset.name");
    assert_eq!(page.get("isInSight(all('#classes button').at(-1))"), false);
    page.write("/").write(last.as_str().unwrap()).press("Enter");
    assert_eq!(page.get(is_shown), true);

    page.write("/_with_").press("Enter");
    assert_eq!(
        page.get(&format!("[all('#inferred')[0].checked, {is_shown}]")),
        json!([true, true])
    );

    page.run("all('#inferred')[0].focus();");
    page.press("Tab Home ArrowDown Enter");
    assert_eq!(page.get("all('#classes button')[1].dataset.role"), "picked");
}

#[test]
fn after_going_back_the_checkbox_tells_the_truth() {
    let state = "[all('#inferred')[0].checked, all('#classes .inferred').length > 0]";
    let mut page = Page::open("arm", "");
    assert_eq!(page.click("#inferred").get(state), json!([true, true]));
    let found = page.load("elsewhere.html").back().get(state);
    assert_eq!(found[0], found[1]);
}

#[test]
fn a_narrow_window_has_room_for_everything() {
    let mut page = Page::open("aarch64", "");
    page.resize(400, 800).write("/z");
    let fits = "[document.documentElement.scrollWidth, all('#results')[0].getBoundingClientRect().bottom < 800]";
    assert_eq!(page.get(fits), json!([400, true]));
    page.write("a").press("Enter");
    assert_eq!(page.get("[all('aside')[0].clientHeight > 350, isLabelled()]"), json!([true, true]));
    page.run("all('.bar[data-role=picked]')[0].closest('.window').scrollLeft = 1e6;");
    assert_eq!(page.get("isLabelled()"), true);
}

#[test]
fn code_in_doc_comments_is_shown_as_code() {
    let shown = "[all('#details p').slice(0, 2).map((p) => p.textContent), text('#details code')]";
    let wanted = json!([["Holds <b> and A.", "A lone ` stays."], "<b>"]);
    assert_eq!(Page::open("markup.rs", "B").get(shown), wanted);
}

#[test]
fn a_search_starts_anew_after_one_that_failed() {
    let mut page = Page::open("arm", "");
    for (keys, next) in [("Enter", "q2"), ("Escape", "q3"), ("End", "q4")] {
        page.write("/q99").press(keys).write("/").write(next).press("Enter");
        assert_eq!(page.get("text('#details h2')"), next);
    }
    page.click("#search").write("q5").press("Enter");
    assert_eq!(page.get("text('#details h2')"), "q5");
}

#[test]
fn a_slash_is_typed_where_a_suffix_starts_with_it() {
    let mut page = Page::open("predicates.rs", "");
    assert_eq!(page.write("/p3/z").get("all('#search')[0].value"), "p3/z");
    assert_eq!(page.press("Enter").get("text('#details h2')"), "p3");
}

#[test]
fn a_label_is_found_as_it_is_shown() {
    let mut page = Page::open("riscv", "X10_W");
    let label = page.get("text('#details h2')");
    page.press("Escape").write("/").write(label.as_str().unwrap()).press("Enter");
    assert_eq!(page.get("location.hash"), "#X10_W");
}

#[test]
fn a_field_says_which_bit_it_is() {
    let mut page = Page::open("x86_64_system", "zf");
    assert_eq!(page.get("fact('field')"), "bit 6 of RFLAGS, writable");
    page.write("/fpsw").press("Enter");
    let table = page.get("fact('fields')");
    assert!(
        table.as_str().unwrap().contains("bit 10      FPSW_C2\nbits 11..14 FPSW_TOP\n"),
        "{table}"
    );
}

/// Holds what Enter picks for each text against the register that `regdef show` describes first.
fn search_as_show_does(source: &str, texts: &[&str]) {
    let mut page = Page::open(source, "");
    for text in texts {
        let shown = try_regdef(&Vec::from_iter(
            ["show"].into_iter().chain(source.split(' ')).chain([*text]),
        ))
        .ok();
        let name = shown.as_ref().and_then(|sheet| sheet.split(':').next());
        page.press("Escape Escape").write("/").write(text).press("Enter");
        assert_eq!(page.get("location.hash.slice(1)"), name.unwrap_or_default(), "{text}");
    }
}

#[test]
fn the_search_reads_ranges_and_lists_as_show_does() {
    search_as_show_does(
        "amdgpu --mode Generation=GFX11,Wave=W64",
        &["[s0,s1]", "v[4]", "v[5].l", "[ exec_lo, exec_hi ]"],
    );
    search_as_show_does("amdgpu --mode Generation=GFX90A", &["acc[0:3]"]);
    let found = ["S[ 2 : 3 ]", "s[2:2]", "s[02:3]", "[s2]", "[s[0:1], s[2:3]]", "v[1:2]"];
    let refused = ["s[1:2]", "s[3:2]", "s[010]", "s[2:]", "[s1, s0]", "[s0, s0]", "[s0,]", "s 0"];
    search_as_show_does("gpu.rs", &[&found[..], &refused].concat());
    search_as_show_does("x86_64", &["st( 1 )", "%RAX", "[al, ah]", "[ah, al]", "[%al,%ah]"]);
    search_as_show_does("aarch64", &["[q0, q1]", "[z31, z0]", "[w0, w1]", "[w1, w2]", "V3"]);
    search_as_show_does("riscv", &["a0", "x10", "fa0", "v8", "[v8, v9]"]);
}

#[test]
fn after_enter_on_a_chip_the_focus_is_marked_and_in_sight() {
    let mut page = Page::open("aarch64", "Q0");
    page.resize(400, 800).run("all('#details .chips button').at(-1).focus();");
    let focus =
        "[document.activeElement.id, getComputedStyle(document.activeElement).outlineStyle]";
    assert_eq!(page.press("Enter").get(focus), json!(["details", "solid"]));
    let is_seen = "document.elementFromPoint(...middle(all('#details h2')[0]))?.tagName";
    assert_eq!(page.get(is_seen), "H2");
}
