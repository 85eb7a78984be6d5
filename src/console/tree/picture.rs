//! Draws a tree as SVG, with the root on the left and a row for each leaf.

use svg::node::element::{Group, Path, Rectangle, Text};
use svg::{Document, Node};

use crate::minimax::Tree;

const COLUMN: f64 = 190.0;
const ROW: f64 = 34.0;
const BOX: (f64, f64) = (112.0, 24.0);
const MARGIN: f64 = 16.0;
const KEY: [&str; 2] = [
    "Light: White to move. Dark: Black to move. Values are from White's side.",
    "Green: the expected line. Faded: skipped by alpha-beta.",
];

#[derive(Default)]
struct Canvas {
    shapes: Group,
    rows: f64,
    right: f64,
}

pub fn draw(tree: &Tree) -> String {
    let mut canvas = Canvas::default();
    canvas.place(tree, MARGIN, true);
    let (width, bottom) = (canvas.right.max(470.0) + MARGIN, 2.0 * MARGIN + canvas.rows * ROW);
    let height = bottom + 2.0 * MARGIN;
    let mut document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("font-family", "sans-serif")
        .set("font-size", 12);
    document
        .append(Rectangle::new().set("width", width).set("height", height).set("fill", "white"));
    for (line, y) in KEY.into_iter().zip([bottom, bottom + MARGIN]) {
        document.append(Text::new(line).set("x", MARGIN).set("y", y).set("fill", "#555555"));
    }
    document.add(canvas.shapes).to_string()
}

impl Canvas {
    /// Draws a subtree, and returns the height of its root: midway between its outer children.
    fn place(&mut self, tree: &Tree, x: f64, expected: bool) -> f64 {
        let is_expected =
            |child: &Tree| expected && tree.choice().is_some_and(|choice| choice.mv == child.mv);
        let heights: Vec<_> = tree
            .children
            .iter()
            .map(|child| self.place(child, x + COLUMN, is_expected(child)))
            .collect();
        let y = heights
            .first()
            .zip(heights.last())
            .map_or(MARGIN + (self.rows + 0.5) * ROW, |(first, last)| first.midpoint(*last));
        self.rows += f64::from(heights.is_empty());
        self.right = self.right.max(x + BOX.0);

        for (child, child_y) in tree.children.iter().zip(heights) {
            let (colour, width) = if is_expected(child) { ("#009e73", 3) } else { ("#777777", 1) };
            let elbow = format!("M{} {y} h16 V{child_y} H{}", x + BOX.0, x + COLUMN);
            let edge = Path::new()
                .set("d", elbow)
                .set("fill", "none")
                .set("stroke", colour)
                .set("stroke-width", width);
            let name =
                label(child.mv.as_deref().unwrap_or_default(), x + COLUMN - 30.0, child_y - 5.0);
            self.shapes.append(faded_if(child.skipped).add(edge).add(name));
        }
        let (paper, ink) = tree.turn.fold_wb(("#f7f3e8", "black"), ("#333333", "white"));
        let frame = Rectangle::new()
            .set("x", x)
            .set("y", y - BOX.1 / 2.0)
            .set("width", BOX.0)
            .set("height", BOX.1)
            .set("rx", 5);
        let value = label(&super::value(tree), x + BOX.0 / 2.0, y + 4.0).set("fill", ink);
        self.shapes.append(
            faded_if(tree.skipped)
                .add(frame.set("fill", paper).set("stroke", "#333333"))
                .add(value),
        );
        y
    }
}

fn label(text: &str, x: f64, y: f64) -> Text {
    Text::new(text).set("x", x).set("y", y).set("text-anchor", "middle")
}

fn faded_if(skipped: bool) -> Group {
    Group::new().set("opacity", if skipped { 0.3 } else { 1.0 })
}
