regdef::register_file! {
    /// </script><b>docs</b> &amp; {data}
    pub struct Markup;

    index low { bits = 8, offset = 0 }

    /// <img src=x>
    reg A { bits = 8, asm = "</script><b>", also = "<!--<script>" }
    /// Holds `<b>` and [`A`].
    ///
    /// A lone ` stays.
    reg B { bits = 16, parts(low = A), asm = "\"'&lt;\u{2028}\u{1b}[31m" }

    /// <b>class</b>
    class Bytes { regs = A }

    data Reg::note: &'static str { _ => "</dd><img src=x>\u{1b}" }
    data Class::note: &'static str { _ => "</script><b>" }
}
