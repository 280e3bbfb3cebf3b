use yew::prelude::*;

macro_rules! ringed {
    ($inside:literal) => {
        concat!("M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13z", $inside)
    };
}

/// A line drawing that goes beside words. Each status has a shape of its own.
pub fn icon(name: &'static str) -> Html {
    let outline = match name {
        "logo" => "M2.5 8.5h2.7l1.6-4.3 2.4 7.6 1.6-3.3h2.7",
        "healthy" => ringed!("M5.2 8.2l2 2 3.6-4"),
        "degraded" | "error" => {
            "M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3zM5.8 5.8l4.4 4.4m0-4.4l-4.4 4.4"
        }
        "progressing" => "M14 8a6 6 0 11-2-4.5L14 5.5M14 2v3.5h-3.5",
        "suspended" => ringed!("M6.4 5.7v4.6m3.2-4.6v4.6"),
        "missing" => "M3 14.5V7a5 5 0 0110 0v7.5l-2.5-2-2.5 2-2.5-2zM6.3 7v.5m3.4-.5v.5",
        "unknown" => ringed!("M6.2 6.3a1.85 1.85 0 113 1.4c-.7.5-1.2.7-1.2 1.4M8 11.4v.1"),
        "none" => ringed!("M5.3 8h5.4"),
        "unavailable" => "M8 2v8M4.8 7L8 10.2 11.2 7M2.5 11v2.5h11V11",
        "warning" => "M8 2l6.5 11.5h-13zM8 6.5v3m0 1.9v.1",
        "info" => ringed!("M8 7.5V11M8 5v.1"),
        "held" => "M3.5 8.5l3 3 6-7",
        "failed" => "M4.5 4.5l7 7m0-7l-7 7",
        "left" => "M10 3.5L5.5 8l4.5 4.5",
        "right" => "M6 3.5L10.5 8 6 12.5",
        "down" => "M3.5 6L8 10.5 12.5 6",
        "assignment" => "M3.5 6h9m-9 4h9",
        "choice" => "M8 14V9L4 4.5M8 9l4-4.5M4 7.5v-3h3m5 3v-3H9",
        "return" => "M13 3.5V9H3.5m3-3l-3 3 3 3",
        _ => "M3.5 8h.1M8 8h.1m4.4 0h.1",
    };
    html! {
        <svg class={classes!("icon", name)} viewBox="0 0 16 16" aria-hidden="true"><path d={outline} /></svg>
    }
}
