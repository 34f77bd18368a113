//! Reads the usual operand in one pass and one look-up: a plain spelling that only one member has,
//! and to which nothing after it could belong. All else is left to the full reader.

use super::{Reading, RegOf, Syntax};
use crate::existence::exists_in;
use crate::queries::internals::Tables;
use crate::tables::{HasTables, NONE, Texts};
use crate::{Enumerated, FileMode, RegisterClass};

impl<C: RegisterClass> Syntax<C> {
    #[inline(always)]
    pub(super) fn read_plain(self, line: &str) -> Option<Reading<'_, RegOf<C>>> {
        let operands = Tables::<C::File>::operands();
        if !self.starts_plain {
            return None;
        }
        let mut text = line.as_bytes().trim_ascii_start();
        if self.has_sigil {
            text = operands.after_sigil(text)?;
        }
        let mut hash = 0;
        let mut len = 0;
        while len < text.len() && !operands.is_stop(text[len]) {
            hash = <Texts>::hash_on(hash, text[len]);
            len += 1;
        }
        let (spelling, rest) = text.split_at(len);
        if operands.is_stem(spelling, rest) {
            return None;
        }
        if len >= <Texts>::HASHED_AT_ONCE {
            hash = <Texts>::hash(spelling);
        }
        let reg = self.only_member(spelling, hash).filter(|reg| exists_in(*reg, self.mode))?;
        Some(Reading { reg, suffix: "", rest: line.get(line.len() - rest.len()..)? })
    }

    #[inline(always)]
    fn only_member(self, spelling: &[u8], hash: u64) -> Option<RegOf<C>> {
        let mut matches =
            Tables::<C::File>::spellings().matches_hashed(spelling, hash, Some(self.mode.id()));
        matches.skips_names = true;
        let mut found = NONE;
        while let Some((reg, _)) = matches.next() {
            if Tables::<C::File>::membership().contains(self.class.id(), reg) {
                if found != NONE {
                    return None;
                }
                found = reg;
            }
        }
        Enumerated::from_id(found)
    }
}
