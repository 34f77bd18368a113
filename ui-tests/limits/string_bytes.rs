regdef::register_file! {
    pub struct Machine;
    let a = "0123456789abcdef";
    let b = "{a}{a}{a}{a}{a}{a}{a}{a}{a}{a}{a}{a}{a}{a}{a}{a}";
    let c = "{b}{b}{b}{b}{b}{b}{b}{b}{b}{b}{b}{b}{b}{b}{b}{b}{b}";
}

fn main() {}
