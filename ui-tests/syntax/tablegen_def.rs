regdef::register_file! {
    pub struct Machine;
    def R0 : Register<"r0">;
}

fn main() {}
