//! Gives the classes of random files random forms, and holds their operands against text that is
//! put together naively.

use crate::support;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use regdef::RegSet;
use regdef::existence::exists_in;
use regdef::operands::{ReadErrorKind, Syntax};
use regdef::prelude::*;
use regdef_compiler::runtime::{Class, Mode, Reg};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
struct Form {
    word: &'static str,
    /// A family, or else `A`.
    family: &'static str,
    is_respelled: bool,
    /// As the block gives it, and as an example.
    suffix: [&'static str; 2],
}

fn form() -> impl Strategy<Value = Form> {
    let word = select(&["first", "pair", "list", "list", "range", "range"][..]);
    let family = select(&["A", "A", "A", "B", "AL", "AP", "Mid"][..]);
    let suffix = select(&[["None", ""], ["\".\"", ".4s"], ["\"[]\"", "[1]"]][..]);
    (word, family, any::<bool>(), suffix).prop_map(|(word, family, is_respelled, suffix)| Form {
        word,
        family,
        is_respelled,
        suffix,
    })
}

impl Form {
    /// The family and its registers.
    fn bank(&self) -> (&'static str, Vec<Reg>) {
        let of =
            |family| Vec::from_iter((0..).map_while(|n| Reg::from_name(&format!("{family}{n}"))));
        let family = if of(self.family).is_empty() { "A" } else { self.family };
        (family, of(family))
    }

    /// The numbers of the members that are written for `reg`, if the form fits it.
    fn members(&self, reg: Reg) -> Option<Vec<usize>> {
        let (_, bank) = self.bank();
        let addresses = Vec::from_iter(reg.storage().flatten());
        let is_member = |part: &Reg| reg.has_sub_reg(*part) || *part == reg && self.word != "pair";
        let mut placed = Vec::from_iter(
            bank.iter().zip(0..).filter(|(it, _)| is_member(it)).filter_map(|(part, n)| {
                let inner = Vec::from_iter(part.storage().flatten());
                let start = addresses.windows(inner.len()).position(|window| window == inner)?;
                Some((start..start + inner.len(), n))
            }),
        );
        placed.sort_by_key(|(bits, _)| bits.start);
        // The big-endian pair that starts at `Mid0` is another register.
        let is_big_endian = format!("{reg:?}").starts_with("Big");
        if is_big_endian {
            placed.reverse();
        }
        let is_whole = placed.iter().map(|(bits, _)| bits.len()).sum::<usize>() == addresses.len();
        let leads = placed.first().map(|(bits, _)| {
            if is_big_endian { bits.end == addresses.len() } else { bits.start == 0 }
        })?;
        let numbers = Vec::from_iter(placed.into_iter().map(|(_, n)| n));
        match self.word {
            "first" => leads.then(|| numbers[..1].to_vec()),
            "pair" => (is_whole && numbers.len() == 2).then_some(numbers),
            _ => is_whole.then_some(numbers),
        }
    }

    /// Whether it fits some members of `class`, and tells those apart.
    fn suits(&self, class: Class) -> bool {
        let rows = Vec::from_iter(class.members().iter().filter_map(|reg| self.members(*reg)));
        !rows.is_empty() && BTreeSet::from_iter(&rows).len() == rows.len()
    }

    fn item(&self, class: Class) -> String {
        let asm = if self.is_respelled { "asm = \"w({n})\"," } else { "" };
        let Self { word, suffix: [suffix, _], .. } = self;
        let (family, _) = self.bank();
        format!(
            "syntax {{ classes = {class:?}, form = {word}, of = {family}, {asm} suffix = {suffix} }}\n"
        )
    }

    fn text(&self, numbers: &[usize], sigil: &str) -> String {
        let (_, bank) = self.bank();
        let spell = |n: &usize| {
            let spelling = if self.is_respelled { format!("w({n})") } else { bank[*n].to_string() };
            format!("{sigil}{spelling}{}", self.suffix[1])
        };
        let members = Vec::from_iter(numbers.iter().map(spell));
        match (self.word, &members[..]) {
            ("first" | "pair", _) => members.join(", "),
            ("range", [first, .., last]) if numbers.is_sorted_by(|a, b| a + 1 == *b) => {
                format!("{{{first}-{last}}}")
            }
            _ => format!("{{{}}}", members.join(", ")),
        }
    }
}

fn check_member(syntax: Syntax<Class>, reg: Reg, form: Option<&Form>, sigil: &str) {
    let fitted = form.and_then(|form| Some((form, form.members(reg)?)));
    let suffix = fitted.as_ref().map_or("", |(form, _)| form.suffix[1]);
    let text = syntax.display(reg).with_suffix(suffix).to_string();
    let plain = format!("{sigil}{}", reg.display_in(syntax.mode()));
    assert_eq!(text, fitted.map_or(plain, |(form, numbers)| form.text(&numbers, sigil)));

    let spaced = text.replace('{', "{ ").replace('-', " - ").replace(", ", " ,").replace('(', "( ");
    for text in [text.clone(), spaced.to_uppercase()] {
        // Twins may share a spelling, which is then the first member's.
        let first = syntax.class().parse(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(syntax.display(first).to_string(), syntax.display(reg).to_string());
        let line = format!(" {text}, [sp]");
        match syntax.read(&line) {
            Ok(read) => {
                assert_eq!((read.reg, read.rest), (first, ", [sp]"), "{line}");
                assert!(
                    read.suffix.eq_ignore_ascii_case(suffix) && exists_in(first, syntax.mode())
                );
            }
            Err(error) => {
                assert_eq!(error.kind(), ReadErrorKind::Absent, "{line}: {error}");
                assert!(!exists_in(reg, syntax.mode()), "{line}");
            }
        }
    }
}

fn check_list(syntax: Syntax<Class>) {
    let members = syntax.class().members().iter().copied();
    let readable = members.filter(|reg| {
        exists_in(*reg, syntax.mode()) && syntax.class().parse(&reg.to_string()) == Ok(*reg)
    });
    let regs = RegSet::from_iter(readable.zip(0..).filter(|(_, n)| n % 5 != 3).map(|(reg, _)| reg));
    let text = syntax.display_list(&regs).to_string();
    assert_eq!(syntax.read_list(&text).map(|list| list.regs), Ok(regs), "{text}");
}

proptest! {
    #![proptest_config(support::seeded(40))]

    #[test]
    fn what_is_written_is_read_back(file in support::machine::file(), forms in vec(form(), 40)) {
        let mut block = file.block() + "class Bigs { regs = Big }\nsyntax { sigil = \"%\" }\n";
        support::load(&block);
        let declared = Class::all().iter().copied().filter(|class| !class.is_inferred());
        let chosen = declared.zip(forms.chunks(4)).map(|(class, forms)| {
            (class, forms.iter().find(|form| form.suits(class)))
        });
        let chosen = Vec::from_iter(chosen);
        block.extend(chosen.iter().filter_map(|(class, form)| Some((*form)?.item(*class))));
        println!("{block}");
        support::load(&block);
        for (class, form) in chosen {
            let [old, new] = [0, 1].map(|at| Syntax::new(class, Mode::all()[at]));
            for (syntax, sigil) in [(old, ""), (new.with_sigil(), "%")] {
                class.members().iter().for_each(|reg| check_member(syntax, *reg, form, sigil));
                check_list(syntax);
            }
        }
    }
}
