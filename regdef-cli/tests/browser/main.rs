//! Uses the map in headless Chromium, and holds what lights up against `regdef dump`.

mod chromium;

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
    let facts = Facts::of("arm");
    let steps = r##"
        const found = {};
        for (const name of names(".bar")) {
            click("main", name);
            found[name] = lit();
        }
        return found;"##;
    let found = visit("arm", "", steps);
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
        return [found, all("button[data-role]").length];"##;
    let nothing = "Nothing has that name or spelling.";
    let found = ["#R12", "#Q0", "#Q1", "#CalleeSaved", "#FPSCR_NZCVQC", nothing];
    assert_eq!(visit("arm", "", steps), json!([found, 0]));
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
fn markup_stays_text() {
    let steps = r##"
        const docs = text("#details p");
        type("<b>");
        const result = text("#results button");
        await press("Enter");
        const shown = [docs, result, text(".bar"), text("#details h2"), text("#details p")];
        return [shown, all("b, img").length, all("script").length];"##;
    let spelling = "</script><b>";
    let docs = "</script><b>docs</b> &amp; {data}";
    let shown = [docs, "</script><b>A", spelling, spelling, "<img src=x>"];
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

        // The browser sends this event with its next frame, which virtual time may never draw.
        const frame = bar.closest(".window");
        frame.scrollLeft = frame.scrollWidth;
        frame.dispatchEvent(new Event("scroll"));
        drawn.push(isDrawn("VGPR200"), isDrawn("VGPR1023"));
        return found;"##;
    let found = visit("amdgpu", "", steps);
    assert_eq!(found["drawn"], json!([true, false, false, false, true]));
    assert_eq!(found["isSeen"], true);
    assert!(found["count"].as_u64().unwrap() < 5000);
    assert_eq!(found["lit"], Facts::of("amdgpu").lit_by("VGPR200_VGPR201_VGPR202_VGPR203"));
}
