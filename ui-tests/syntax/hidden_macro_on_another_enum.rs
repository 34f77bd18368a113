//! Safe code cannot have the hidden macros turn an id into a value that an enum lacks.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u16)]
enum Mine {
    Only,
}

impl regdef::__private::Dense for Mine {
    const __COUNT: usize = 1000;
    const __IDS: &'static [u8] = &[];
}

fn main() {
    regdef::__private::from_id::<Mine>(999);
    regdef::__private::from_id::<bool>(999);
}
