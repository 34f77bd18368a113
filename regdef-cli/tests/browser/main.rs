//! Uses the map in headless Chromium, and holds what lights up against `regdef dump`.

mod chromium;
mod using;

use chromium::{regdef, visit};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Facts {
    registers: Vec<Register>,
    classes: Vec<Class>,
}

#[derive(Deserialize)]
struct Register {
    name: String,
    subregs: Vec<(usize, usize)>,
    units: Vec<usize>,
}

#[derive(Deserialize)]
struct Class {
    name: String,
    members: Vec<usize>,
    inferred: bool,
}

impl Facts {
    fn of(source: &str) -> Self {
        serde_json::from_str(&regdef(&["dump", source])).unwrap()
    }

    fn names(&self, wanted: impl Fn(usize) -> bool) -> Vec<&str> {
        let ids = (0..self.registers.len()).filter(|id| wanted(*id));
        let mut names: Vec<_> = ids.map(|id| &*self.registers[id].name).collect();
        names.sort();
        names
    }

    /// What picking a register should light up.
    fn lit_by(&self, name: &str) -> Value {
        let regs = &self.registers;
        let picked = regs.iter().position(|reg| reg.name == name).unwrap();
        let holds = |whole: usize, part| regs[whole].subregs.iter().any(|(_, sub)| *sub == part);
        let overlaps =
            |id: usize| regs[id].units.iter().any(|unit| regs[picked].units.contains(unit));
        let is_nested = |id| id == picked || holds(id, picked) || holds(picked, id);
        json!({
            "picked": [name],
            "part": self.names(|id| holds(picked, id)),
            "holder": self.names(|id| holds(id, picked)),
            "overlap": self.names(|id| overlaps(id) && !is_nested(id)),
            "member": [],
        })
    }
}

#[test]
fn picking_any_register_of_arm_lights_up_its_parts_and_overlaps() {
    pick_every_register("arm");
}

#[test]
fn so_does_picking_a_view() {
    pick_every_register("machine.rs");
}

fn pick_every_register(source: &str) {
    let facts = Facts::of(source);
    let steps = r##"
        const found = {};
        for (const name of names(".bar")) {
            click("main", name);
            found[name] = lit();
        }
        return found;"##;
    let found = visit(source, "", steps);
    for register in &facts.registers {
        assert_eq!(found[&register.name], facts.lit_by(&register.name));
    }
}

#[test]
fn search_finds_names_and_spellings() {
    let steps = r##"
        const found = [];
        for (const words of ["ip", "D0_D1", " Q1 ", "calleesaved", "nzcvq"]) {
            type(words);
            await press("Enter");
            found.push(location.hash);
        }
        type("no such thing");
        found.push(text("#results"));
        await press("Escape");
        await press("Escape");
        return [found, all("button[data-role]").length];"##;
    let nothing = "Nothing has that name or spelling.";
    let found = ["#R12", "#Q0", "#Q1", "#CalleeSaved", "#FPSCR_NZCVQC", nothing];
    assert_eq!(visit("arm", "", steps), json!([found, 0]));
}

/// The script that gives the registers found for each of `texts`, with the remark on each.
fn searching(texts: &[&str]) -> String {
    format!(
        r##"return {}.map((words) => {{
            type(words);
            return all("#results small").map((remark) => remark.textContent);
        }});"##,
        json!(texts)
    )
}

#[test]
fn search_finds_operands_and_says_as_which_class() {
    let steps = searching(&["{d0, d1}", "{ D0[1] - D2[1] }", "ip, sp", "{d0, d3}", "{d31-d0}"]);
    let found = json!([["Q0 as DPair"], ["D0_D1_D2 as DTriple"], ["R12_SP as GPRPair"], [], []]);
    assert_eq!(visit("arm", "", &steps), found);

    let found = visit("aarch64", "", &searching(&["{ v30.4s - v1.4s }", "x0, x1", "v31.4s"]));
    let wrapped = ["D30_D31_D0_D1 as DDDD", "Q30_Q31_Q0_Q1 as QQQQ"];
    let single = ["D31 as FPR64", "Q31 as FPR128"];
    assert_eq!(found, json!([wrapped, ["X0_X1 as XSeqPairsClass"], single]));

    assert_eq!(visit("x86_64", "", &searching(&["%rax"])), json!([["RAX"]]));
}

#[test]
fn the_panel_tells_operands_and_forms_as_text() {
    let steps = r##"
        const found = [fact("times scale")];
        for (const words of ["{%f3-%d0}", "<b>2.8b"]) {
            type(words);
            await press("Enter");
            found.push(fact("name"), fact("as an operand"));
        }
        click("nav", "Double");
        return [...found, fact("forms"), all("b").length];"##;
    let expected = json!([
        "a machine multiplies its reset value by the scale",
        "D3_D0",
        "{d3, d0} as Pair",
        "D2",
        "d2 as Double\n<b>2 as Double",
        "plain: d0\n<b>: <b>0; takes a suffix after `.`",
        0,
    ]);
    assert_eq!(visit("operands.rs", "Length", steps), expected);
}

#[test]
fn the_hierarchy_lists_every_class_and_lights_up_members() {
    let facts = Facts::of("gpu.rs");
    let steps = r##"
        const indent = (name) => all(`nav [data-name="${name}"]`)[0].offsetLeft;
        const declared = names("nav button");
        const isNested = indent("SGPR_32") > indent("SReg_32");
        document.getElementById("inferred").click();
        const members = {};
        for (const name of names("nav button")) {
            click("nav", name);
            members[name] = lit().member;
        }
        return { declared, isNested, members };"##;
    let found = visit("gpu.rs", "", steps);
    assert_eq!(found["isNested"], true);
    for class in &facts.classes {
        let is_listed = found["declared"].as_array().unwrap().contains(&json!(class.name));
        assert_eq!(is_listed, !class.inferred, "{}", class.name);
        let members = facts.names(|id| class.members.contains(&id));
        assert_eq!(found["members"][&class.name], json!(members));
    }
}

#[test]
fn an_address_picks_a_register_and_the_panel_leads_on() {
    let facts = Facts::of("gpu.rs");
    let steps = r##"
        const first = lit();
        click("#details", "VCC_HI");
        return [first, lit(), text("#details h2")];"##;
    let expected = json!([facts.lit_by("VCC"), facts.lit_by("VCC_HI"), "vcc_hi"]);
    assert_eq!(visit("gpu.rs", "VCC", steps), expected);
}

#[test]
fn views_lie_over_their_owners_bits() {
    let steps = r##"
        const boxes = (name) =>
            all(`.bar[data-name="${name}"] span`).map((span) => span.getBoundingClientRect());
        const [[psr], [nzcv], [carry], [thumb], [low, high]] =
            ["PSR", "NZCV", "Carry", "Thumb", "IT"].map(boxes);
        const edges = [psr.left, low.left, low.right, thumb.left, high.left, high.right,
            nzcv.left, carry.left, carry.right, nzcv.right];
        const sum = [nzcv.right === psr.right, [nzcv, carry, low].every((it) => it.top < psr.top)];
        return [edges.every((edge, k) => k === 0 || edges[k - 1] < edge), sum, names(".bar.view")];"##;
    let views = ["Carry", "FRM", "IT", "Middle", "NZCV", "Sign", "Thumb"];
    assert_eq!(visit("machine.rs", "", steps), json!([true, [true, true], views]));
}

#[test]
fn the_panel_tells_a_views_bits_and_leads_to_its_owner() {
    let steps = r##"
        const found = [fact("its bits"), chipsUnder("View of"), fact("data")];
        click("#details", "PSR");
        found.push(chipsUnder("Views"), fact("reset"), fact("writable"));
        click("nav", "Flag");
        return [...found, fact("data")];"##;
    let expected = json!([
        "0..2 = PSR 25..27\n2..8 = PSR 10..16",
        ["PSR"],
        "gdb = None",
        ["NZCV", "Carry", "Thumb", "IT"],
        "0x1000000",
        "0xff00ffff",
        "bank = Bank::Status",
    ]);
    assert_eq!(visit("machine.rs", "IT", steps), expected);
}

#[test]
fn what_the_mode_lacks_is_marked() {
    let steps = r##"
        const isFaint = (bar) => getComputedStyle(bar).opacity < 1;
        const faint = all(".bar").filter(isFaint).map((bar) => bar.dataset.name).sort();
        return [faint, fact("exists"), all("#legend .lacking")[0].checkVisibility()];"##;
    assert_eq!(visit("machine.rs", "FRM", steps), json!([[], null, false]));
    let lacking = ["FCSR", "FRM", "R2", "R2_R3", "R3"];
    let found = visit("machine.rs --mode Base=Small,Float=Soft", "FRM", steps);
    assert_eq!(found, json!([lacking, "not in this mode", true]));
}

#[test]
fn markup_stays_text() {
    let steps = r##"
        const docs = text("#details p");
        type("<b>");
        const result = text("#results button");
        await press("Enter");
        const shown = [docs, result, text(".bar"), text("#details h2"), text("#details p")];
        shown.push(fact("data"));
        click("nav", "Bytes");
        shown.push(fact("data"));
        return [shown, all("b, img").length, all("script").length];"##;
    let spelling = "</script><b>";
    let docs = "</script><b>docs</b> &amp; {data}";
    let of_reg = r#"note = "</dd><img src=x>\u{1b}""#;
    let of_class = r#"note = "</script><b>""#;
    let shown = [docs, "</script><b>A", spelling, spelling, "<img src=x>", of_reg, of_class];
    // The scripts are the page's data, its code, and this test's.
    assert_eq!(visit("markup.rs", "", steps), json!([shown, 0, 3]));
}

#[test]
fn amdgpu_draws_only_what_is_in_sight() {
    let steps = r##"
        const isDrawn = (name) => names(".bar").includes(name);
        const drawn = [isDrawn("VGPR0"), isDrawn("VGPR200"), isDrawn("VGPR1023")];
        type("v[200:203]");
        await press("Enter");
        const bar = all(".bar[data-role=picked]")[0];
        const found = { drawn, isSeen: hit(bar) === bar, count: all(".bar").length, lit: lit() };

        const frame = bar.closest(".window");
        frame.scrollLeft = frame.scrollWidth;
        await settle();
        drawn.push(isDrawn("VGPR200"), isDrawn("VGPR1023"));
        return found;"##;
    let found = visit("amdgpu", "", steps);
    assert_eq!(found["drawn"], json!([true, false, false, false, true]));
    assert_eq!(found["isSeen"], true);
    assert!(found["count"].as_u64().unwrap() < 5000);
    assert_eq!(found["lit"], Facts::of("amdgpu").lit_by("VGPR200_VGPR201_VGPR202_VGPR203"));
}
