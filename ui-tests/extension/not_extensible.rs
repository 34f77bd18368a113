mod base {
    regdef::register_file! { pub struct Core; }
}

regdef::register_file! {
    pub struct Mine: base::Core;

}

fn main() {}
