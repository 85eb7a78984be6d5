//! Line charts as SVG, stacked in panels over one horizontal axis.

use svg::node::element::{Group, Line, Polyline, Rectangle, Text};
use svg::{Document, Node};

const WIDTH: f64 = 800.0;
const PANEL_HEIGHT: f64 = 300.0;
/// The margins round a panel's plot. The right one holds the legend.
const LEFT: f64 = 70.0;
const RIGHT: f64 = 210.0;
const TOP: f64 = 36.0;
const BOTTOM: f64 = 44.0;
const LEGEND_ROWS: usize = 14;
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#8a5a00"];

pub struct Panel {
    pub title: String,
    /// Each line's name and its values, at 1, 2, 3 and so on.
    pub lines: Vec<(String, Vec<f64>)>,
}

pub struct Chart {
    pub title: String,
    /// Each line's name and its points.
    pub lines: Vec<(String, Vec<(f64, f64)>)>,
}

/// `marks` are the places on the axis where a dashed rule is drawn.
pub fn draw(axis: &str, panels: &[Panel], marks: &[f64]) -> String {
    let numbered = |(name, values): &(String, Vec<f64>)| {
        (name.clone(), (1..).map(f64::from).zip(values.iter().copied()).collect())
    };
    let chart = |panel: &Panel| Chart {
        title: panel.title.clone(),
        lines: panel.lines.iter().map(numbered).collect(),
    };
    draw_charts(axis, &Vec::from_iter(panels.iter().map(chart)), marks)
}

pub fn draw_charts(axis: &str, panels: &[Chart], marks: &[f64]) -> String {
    let height = PANEL_HEIGHT * panels.len() as f64;
    let mut document = Document::new()
        .set("viewBox", (0, 0, WIDTH, height))
        .set("font-family", "sans-serif")
        .set("font-size", 12);
    document
        .append(Rectangle::new().set("width", WIDTH).set("height", height).set("fill", "white"));
    for (index, panel) in panels.iter().enumerate() {
        document.append(
            panel
                .draw(axis, marks)
                .set("transform", format!("translate(0 {})", PANEL_HEIGHT * index as f64)),
        );
    }
    document.to_string()
}

impl Chart {
    fn draw(&self, axis: &str, marks: &[f64]) -> Group {
        let extent = |coordinate: fn(&(f64, f64)) -> f64| {
            let all = || self.lines.iter().flat_map(|(_, points)| points).map(coordinate);
            all().reduce(f64::min).zip(all().reduce(f64::max)).unwrap_or_default()
        };
        let ((first, last), (low, high)) = (extent(|point| point.0), extent(|point| point.1));
        let padding = ((high - low) / 20.0).max(high.abs() / 1000.0).max(1e-9);
        let (low, high) = (low - padding, high + padding);
        let last = last.max(first + 1.0);
        let round = |coordinate: f64| (coordinate * 10.0).round() / 10.0;
        let x = |at: f64| round(LEFT + (at - first) / (last - first) * (WIDTH - LEFT - RIGHT));
        let y =
            |value: f64| round(TOP + (high - value) / (high - low) * (PANEL_HEIGHT - TOP - BOTTOM));

        let mut group = Group::new()
            .add(label(&self.title, LEFT, TOP - 12.0, "start").set("font-weight", "bold"));
        group.append(label(axis, x(last.midpoint(first)), PANEL_HEIGHT - 10.0, "middle"));
        for (value, text) in ticks(low, high, 0.0) {
            group.append(rule((x(first), y(value)), (x(last), y(value)), "#dddddd"));
            group.append(label(&text, LEFT - 8.0, y(value) + 4.0, "end"));
        }
        for (at, text) in ticks(first, last, 1.0) {
            group.append(label(&text, x(at), y(low) + 16.0, "middle"));
        }
        for &at in marks {
            group.append(
                rule((x(at), y(high)), (x(at), y(low)), "#777777").set("stroke-dasharray", "4 4"),
            );
        }
        for (index, ((name, points), colour)) in
            self.lines.iter().zip(COLOURS.iter().cycle()).enumerate()
        {
            let points: Vec<_> =
                points.iter().map(|&(at, value)| format!("{},{}", x(at), y(value))).collect();
            group.append(
                Polyline::new()
                    .set("points", points.join(" "))
                    .set("fill", "none")
                    .set("stroke", *colour)
                    .set("stroke-width", 2),
            );
            if index < LEGEND_ROWS {
                group.append(
                    label(name, x(last) + 14.0, TOP + 10.0 + 16.0 * index as f64, "start")
                        .set("fill", *colour),
                );
            }
        }
        group
    }
}

fn label(text: &str, x: f64, y: f64, anchor: &str) -> Text {
    Text::new(text).set("x", x).set("y", y).set("text-anchor", anchor)
}

fn rule(from: (f64, f64), to: (f64, f64), colour: &str) -> Line {
    Line::new()
        .set("x1", from.0)
        .set("y1", from.1)
        .set("x2", to.0)
        .set("y2", to.1)
        .set("stroke", colour)
}

/// A handful of round values in a range, with their labels.
fn ticks(low: f64, high: f64, least_step: f64) -> impl Iterator<Item = (f64, String)> {
    let rough = ((high - low) / 7.0).max(least_step);
    let decade = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * decade)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * decade);
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .map(move |n| (n as f64 * step, format!("{:.decimals$}", n as f64 * step)))
}
