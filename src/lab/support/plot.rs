//! Line charts as SVG, stacked in panels over one horizontal axis.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;

const LEGEND_ROWS: usize = 12;

pub struct Panel {
    pub title: String,
    /// Each line's name and its points.
    pub lines: Vec<(String, Vec<(f64, f64)>)>,
}

/// Points at 1, 2, 3 and so on.
pub fn numbered(values: impl IntoIterator<Item = f64>) -> Vec<(f64, f64)> {
    (1..).map(f64::from).zip(values).collect()
}

/// `marks` are the places on the axis where a dashed rule is drawn.
pub fn draw(axis: &str, panels: &[Panel], marks: &[f64]) -> Result<String> {
    let mut svg = String::new();
    let page =
        SVGBackend::with_string(&mut svg, (800, 300 * panels.len() as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    for (area, panel) in page.split_evenly((panels.len(), 1)).into_iter().zip(panels) {
        let points = || panel.lines.iter().flat_map(|(_, points)| points);
        let (across, up) = (extent(points().map(|at| at.0)), extent(points().map(|at| at.1)));
        let mut frame = ChartBuilder::on(&area);
        frame.caption(&panel.title, ("sans-serif", 16)).margin(12);
        frame.x_label_area_size(36).y_label_area_size(64);
        let mut chart = frame.build_cartesian_2d(across, up.clone())?;
        chart.configure_mesh().max_light_lines(0).x_desc(axis).draw()?;
        for &at in marks {
            let rule = [(at, up.start), (at, up.end)];
            chart.draw_series(DashedLineSeries::new(rule, 4, 4, BLACK.into()))?;
        }
        for (index, (name, points)) in panel.lines.iter().enumerate() {
            let style = Palette99::pick(index).stroke_width(2);
            let line = chart.draw_series(LineSeries::new(points.clone(), style))?;
            if index < LEGEND_ROWS {
                line.label(name)
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
            }
        }
        chart.configure_series_labels().background_style(WHITE.mix(0.8)).draw()?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}

/// A range with a little room round the values, even if they are all alike.
fn extent(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let (low, high) =
        values.clone().reduce(f64::min).zip(values.reduce(f64::max)).unwrap_or_default();
    let room = if high > low { (high - low) / 30.0 } else { 1.0 };
    low - room..high + room
}
