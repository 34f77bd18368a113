//! Finds the numbers in names and spellings. Registers fold where only those differ.

/// A run of digits in a text, as `02` is in `V02_LO`.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    pub value: i64,
    pub digits: &'a str,
    pub around: Affixes<'a>,
}

/// All that comes before and after a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Affixes<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

/// A text cut at its numbers: `s[4:7]` has the words `s[`, `:` and `]`.
pub struct Skeleton<'a> {
    /// One more than there are numbers. The first and the last may be empty.
    pub words: Vec<&'a str>,
    pub numbers: Vec<Number<'a>>,
}

/// Each number in `text`. One past 31 bits counts as letters, so that formulas cannot overflow.
pub fn numbers_in(text: &str) -> impl Iterator<Item = Number<'_>> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let mut end = 0;
    runs.filter_map(move |run| {
        let start = end;
        end += run.len();
        let digits = run[0].is_ascii_digit().then(|| &text[start..end])?;
        let value = digits.parse::<i32>().ok()?.into();
        let around = Affixes { before: &text[..start], after: &text[end..] };
        Some(Number { value, digits, around })
    })
}

impl<'a> Skeleton<'a> {
    pub fn of(text: &'a str) -> Self {
        let numbers: Vec<Number> = numbers_in(text).collect();
        let mut words = Vec::new();
        let mut word_start = 0;
        for Number { around, .. } in &numbers {
            words.push(&around.before[word_start..]);
            word_start = text.len() - around.after.len();
        }
        words.push(&text[word_start..]);
        Self { words, numbers }
    }
}
