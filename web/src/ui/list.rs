//! A list of equally tall rows, of which only those in sight exist. It is one stop for the Tab
//! key, and the arrow keys move within it.

use web_sys::HtmlElement;
use yew::prelude::*;

use crate::state::Move;

/// In pixels, as `.row` in `styles/results.css` has it.
const ROW_HEIGHT: usize = 24;
/// Rows are added and removed this many at a time, and as many again are kept on either side.
const BATCH: usize = 12;
const PAGE: isize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// A row's `id` is this, a hyphen and its index.
    pub name: &'static str,
    pub role: &'static str,
    pub label: &'static str,
    pub count: usize,
    pub active: Option<usize>,
    /// The row to bring into view whenever this changes.
    pub reveal: Option<usize>,
    pub row: Callback<usize, Html>,
    pub onmove: Callback<Move>,
}

#[derive(Default)]
pub struct List {
    scroller: NodeRef,
    rows: NodeRef,
    /// The batches in sight.
    first: usize,
    last: usize,
    revealed: Option<usize>,
}

impl List {
    fn window(&self, count: usize) -> std::ops::Range<usize> {
        (self.first.saturating_sub(1) * BATCH).min(count)..((self.last + 2) * BATCH).min(count)
    }
}

impl Component for List {
    /// The list may have scrolled.
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, _: &Context<Self>, (): ()) -> bool {
        let Some(scroller) = self.scroller.cast::<HtmlElement>() else {
            return false;
        };
        let top = scroller.scroll_top().max(0) as usize;
        let batches =
            [top, top + scroller.client_height() as usize].map(|y| y / (ROW_HEIGHT * BATCH));
        let changed = batches != [self.first, self.last];
        [self.first, self.last] = batches;
        changed
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props {
            name,
            role,
            label,
            count,
            active,
            ref row,
            ref onmove,
            ..
        } = *context.props();
        let window = self.window(count);
        let active = active
            .filter(|row| window.contains(row))
            .map(|row| format!("{name}-{row}"));
        let onmove = onmove.clone();
        let onkeydown = move |event: KeyboardEvent| {
            if let Some(direction) =
                direction(&event.key()).filter(|_| !event.alt_key() && !event.meta_key())
            {
                event.prevent_default();
                onmove.emit(direction);
            }
        };
        html! {
            <div class="list" ref={&self.scroller} {role} aria-label={label} tabindex="0"
                aria-activedescendant={active} {onkeydown} onscroll={context.link().callback(|_| ())}>
                <div ref={&self.rows}>{for window.map(|index| row.emit(index))}</div>
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let Props { count, reveal, .. } = *context.props();
        let (Some(scroller), Some(rows)) = (
            self.scroller.cast::<HtmlElement>(),
            self.rows.cast::<HtmlElement>(),
        ) else {
            return;
        };
        // A `style` attribute would break the Content-Security-Policy; its object model does not.
        let window = self.window(count);
        let padding = format!(
            "{}px 0 {}px",
            window.start * ROW_HEIGHT,
            (count - window.end) * ROW_HEIGHT
        );
        _ = rows.style().set_property("padding", &padding);
        if std::mem::replace(&mut self.revealed, reveal) != reveal
            && let Some(row) = reveal
        {
            let (top, height) = ((row * ROW_HEIGHT) as i32, ROW_HEIGHT as i32);
            let lowest = top + height - scroller.client_height();
            scroller.set_scroll_top(scroller.scroll_top().max(lowest).min(top));
            context.link().send_message(());
        } else if count > window.end && self.last == 0 {
            // A tall list needs more than its first batches before it has ever scrolled.
            context.link().send_message(());
        }
    }
}

fn direction(key: &str) -> Option<Move> {
    Some(match key {
        "ArrowDown" => Move::By(1),
        "ArrowUp" => Move::By(-1),
        "PageDown" => Move::By(PAGE),
        "PageUp" => Move::By(-PAGE),
        "End" => Move::By(isize::MAX),
        "Home" => Move::By(isize::MIN),
        "ArrowRight" => Move::In,
        "ArrowLeft" => Move::Out,
        _ => return None,
    })
}
