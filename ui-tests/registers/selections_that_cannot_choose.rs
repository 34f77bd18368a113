regdef::register_file! {
    pub struct Machine;
    reg Bank { bits = 2 }
    reg Flag { bits = 1 }
    reg R[0..3] { bits = 8 }
    reg TooFew { bits = 8, selects = R, by = Bank }
    reg Short { bits = 8, selects = [R0, None, None], by = Bank }
    reg Long { bits = 8, selects = [R0, R0, R1], by = Flag }
    reg PastTheEnd { bits = 8, selects = R[Bank], by = Bank }
    reg TwoFields { bits = 8, selects = R, by = [Bank, Flag] }
    reg TwoInOne { bits = 8, selects = [R0, R], by = Flag }
    reg NoField { bits = 8, selects = R0, by = R }
}

fn main() {}
