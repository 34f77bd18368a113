regdef::register_file! {
    pub struct Machine;
    index low { bits = 8, offset = 0 }
    reg Bank { bits = 1 }
    reg R[0..2] { bits = 8 }
    reg Good { bits = 8, selects = R, by = Bank }
    reg Wide { bits = 16, selects = R, by = Bank }
    reg Twice { bits = 8, selects = [R0, Good], by = Bank }
    reg BySelected { bits = 8, selects = R0, by = Good }
    reg Reset { bits = 8, selects = R, by = Bank, reset = 1 }
    reg Scaled { bits = 8, selects = R, by = Bank, times_scale }
    reg Held { bits = 8, selects = R, by = Bank }
    reg Holder { bits = 16, parts(low = Held) }
    reg Status { bits = 16 }
    reg InStatus { view = Status.bits(15) }
    reg Circular { bits = 16, selects = [Status, None], by = InStatus }
}

fn main() {}
