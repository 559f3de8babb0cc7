//! The documents that are not on screen, which undo and redo reach beyond the ends of the open one's history.

use super::document::OpenDocument;

#[derive(Default)]
pub struct Shelf {
    /// Those that were open before, the latest last.
    earlier: Vec<OpenDocument>,
    /// Those that undo has stepped back out of, the next last. Each has the step of the history before it from which
    /// it was opened.
    later: Vec<(usize, OpenDocument)>,
}

impl Shelf {
    /// Keeps `document`, over which another has been opened.
    pub fn put_away(&mut self, document: OpenDocument) {
        // Of documents with no edits to lose, only the last is worth coming back to.
        self.earlier.retain(OpenDocument::has_edits_to_lose);
        self.earlier.push(document);
        self.forget_later();
    }

    /// As with any undo, a new edit takes the place of what was undone.
    pub fn forget_later(&mut self) {
        self.later.clear();
    }

    /// Swaps `open` for the document before it, if there is one.
    pub fn go_back(&mut self, open: &mut OpenDocument) -> bool {
        let Some(earlier) = self.earlier.pop() else { return false };
        self.later.push((earlier.history.present(), std::mem::replace(open, earlier)));
        true
    }

    /// Whether `open` is just where undo came back to it.
    pub fn can_go_forward(&self, open: &OpenDocument) -> bool {
        self.later.last().is_some_and(|(step, _)| *step == open.history.present())
    }

    pub fn go_forward(&mut self, open: &mut OpenDocument) -> bool {
        let can_go = self.can_go_forward(open);
        let Some((_, later)) = self.later.pop_if(|_| can_go) else { return false };
        self.earlier.push(std::mem::replace(open, later));
        true
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.earlier.iter().any(OpenDocument::has_unsaved_work)
    }
}
