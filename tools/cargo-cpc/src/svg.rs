//! Pictures made of labelled boxes, as SVG.

/// The width of a character of the font, in pixels.
const CHARACTER: f64 = 7.3;
pub const LINE: f64 = 18.0;

pub struct Svg(String);

/// Left, top, width and height.
pub type Area = [f64; 4];

impl Svg {
    pub fn new(width: f64, height: f64) -> Self {
        Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             font-family=\"monospace\" font-size=\"12\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
        ))
    }

    /// `top` is that of a line of [`LINE`] pixels.
    pub fn text(&mut self, left: f64, top: f64, text: &str) {
        let (base, text) = (top + LINE - 5.0, escape(text));
        self.0 += &format!("<text x=\"{left:.1}\" y=\"{base:.1}\">{text}</text>\n");
    }

    /// A box with as much of `label` as fits. A browser shows `tip` under the pointer.
    pub fn block(&mut self, [left, top, width, height]: Area, fill: &str, label: &str, tip: &str) {
        self.0 += &format!(
            "<g><title>{}</title><rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" \
             height=\"{height:.1}\" fill=\"{fill}\" stroke=\"white\" stroke-width=\"0.5\"/>\n",
            escape(tip)
        );
        let room = ((width - 4.0) / CHARACTER) as usize;
        if room >= 3 {
            self.text(
                left + 2.0,
                top,
                &String::from_iter(label.chars().take(room)),
            );
        }
        self.0 += "</g>\n";
    }

    pub fn finish(self) -> Vec<u8> {
        (self.0 + "</svg>\n").into_bytes()
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(char::is_control, " ")
}
