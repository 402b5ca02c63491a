//! One measured job, as JSON and as a line of a table.

use serde_json::{Value, json};

#[derive(Default)]
pub struct Row {
    pub job: String,
    pub width_bytes: Option<u32>,
    pub height: Option<u32>,
    pub nops: u64,
    pub baseline_nops: u64,
    /// Further figures, such as `("bytes", 412)`. Each is a JSON field and a column.
    pub extra: Vec<(&'static str, u64)>,
}

impl Row {
    pub fn to_json(&self) -> Value {
        let mut json = json!({
            "job": self.job,
            "nops": self.nops,
            "baseline_nops": self.baseline_nops,
        });
        for (name, size) in [("width_bytes", self.width_bytes), ("height", self.height)] {
            if let Some(size) = size {
                json[name] = size.into();
            }
        }
        for &(name, figure) in &self.extra {
            json[name] = figure.into();
        }
        json
    }

    fn speed_up(&self) -> f64 {
        self.baseline_nops as f64 / self.nops as f64
    }

    pub fn extra(&self, name: &str) -> Option<u64> {
        let found = self.extra.iter().find(|(own, _)| *own == name);
        found.map(|&(_, figure)| figure)
    }

    /// Our bytes for each of the baseline's, where the job has both.
    fn size_ratio(&self) -> Option<f64> {
        Some(self.extra("bytes")? as f64 / self.extra("baseline_bytes")? as f64)
    }

    fn cells(&self, extras: &[&str]) -> Vec<String> {
        let size = [self.width_bytes, self.height].into_iter().flatten();
        let size: Vec<_> = size.map(|length| length.to_string()).collect();
        let extra = |name: &&str| self.extra(name).map_or(String::new(), |n| n.to_string());
        let common = [
            self.job.clone(),
            size.join("x"),
            self.nops.to_string(),
            self.baseline_nops.to_string(),
            format!("{:.2}", self.speed_up()),
        ];
        common.into_iter().chain(extras.iter().map(extra)).collect()
    }
}

fn geometric_mean(ratios: Vec<f64>) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

pub fn table(family: &str, baseline: &str, rows: &[Row]) -> String {
    let mut extras = Vec::new();
    for (name, _) in rows.iter().flat_map(|row| &row.extra) {
        if !extras.contains(name) {
            extras.push(*name);
        }
    }
    let titles = [family, "", "NOPs", baseline, "speed-up"];
    let titles = titles
        .iter()
        .chain(&extras)
        .map(|title| title.replace('_', " "));
    let mean = geometric_mean(rows.iter().map(Row::speed_up).collect());
    let summary = ["geometric mean", "", "", "", &format!("{mean:.2}")];

    let mut lines = vec![titles.collect::<Vec<_>>()];
    lines.extend(rows.iter().map(|row| row.cells(&extras)));
    lines.push(summary.map(String::from).into());
    if let Some(ratios) = rows.iter().map(Row::size_ratio).collect::<Option<Vec<_>>>() {
        let figures = ratios
            .iter()
            .copied()
            .chain([geometric_mean(ratios.clone())]);
        let cells = figures.map(|ratio| format!("{ratio:.2}"));
        let columns = lines[0].len();
        for (line, cell) in lines
            .iter_mut()
            .zip(["size ratio".into()].into_iter().chain(cells))
        {
            line.resize(columns, String::new());
            line.push(cell);
        }
    }
    let width = |column| {
        lines
            .iter()
            .filter_map(|line| line.get(column))
            .map(String::len)
            .max()
    };
    let mut text = String::new();
    for line in &lines {
        for (column, cell) in line.iter().enumerate() {
            text += &match (column, width(column).unwrap_or(0)) {
                (0, width) => format!("{cell:width$}"),
                (_, width) => format!("  {cell:>width$}"),
            };
        }
        text = text.trim_end().to_owned() + "\n";
    }
    text + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_extras_appear_only_where_a_job_has_them() {
        let row = |job: &str, nops| Row {
            job: job.into(),
            nops,
            baseline_nops: 800,
            ..Row::default()
        };
        let sprite = Row {
            width_bytes: Some(4),
            height: Some(16),
            extra: vec![("api_nops", 70)],
            ..row("sprite", 100)
        };
        let rows = [sprite, row("clear", 400)];
        let plain = json!({"job": "clear", "nops": 400, "baseline_nops": 800});
        assert_eq!(rows[1].to_json(), plain);
        assert_eq!(rows[0].to_json()["width_bytes"], 4);
        let wanted = "\
drawing               NOPs    C  speed-up  api nops
sprite          4x16   100  800      8.00        70
clear                  400  800      2.00
geometric mean                       4.00

";
        assert_eq!(table("drawing", "C", &rows), wanted);
    }

    #[test]
    fn bytes_are_compared_where_every_job_has_both() {
        let rows = [100, 400].map(|bytes| Row {
            job: "a".into(),
            nops: 1,
            baseline_nops: 1,
            extra: vec![("bytes", bytes), ("baseline_bytes", 400)],
            ..Row::default()
        });
        let text = table("compiler", "C", &rows);
        let last: Vec<_> = text
            .lines()
            .filter_map(|line| line.split("  ").last().map(str::trim))
            .collect();
        assert_eq!(last, ["size ratio", "0.25", "1.00", "0.50", ""]);
    }
}
