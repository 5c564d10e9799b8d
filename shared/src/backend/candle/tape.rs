//! The record of a forward pass, played backwards for the gradients.

use crate::Result;

/// The place on the tape of the step that made some rows; `None` if no trained weight went into them.
pub type Origin = Option<usize>;

pub struct Tape<Step> {
    steps: Vec<Step>,
    learns: bool,
}

/// The gradient gathered so far for each step's output.
pub struct Gradients<G>(Vec<Option<G>>);

impl<G> Gradients<G> {
    /// `None` if those rows need no gradient.
    pub fn of(&mut self, origin: Origin) -> Option<&mut Option<G>> {
        Some(&mut self.0[origin?])
    }

    pub fn take(&mut self, origin: Origin) -> Option<G> {
        self.of(origin)?.take()
    }

    pub fn set(&mut self, origin: Origin, gradient: G) {
        if let Some(place) = self.of(origin) {
            *place = Some(gradient);
        }
    }
}

impl<Step> Tape<Step> {
    /// Unless it `learns`, it records nothing.
    pub fn new(learns: bool) -> Self {
        Self { steps: Vec::new(), learns }
    }

    /// Keeps `step` only if a gradient has to pass through it.
    pub fn record(&mut self, needs_gradient: bool, step: Step) -> Origin {
        (self.learns && needs_gradient).then(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }

    /// Undoes each step that led to `output`, given its output's gradient. Frees memory as it goes.
    pub fn play_back<G>(
        self,
        output: Origin,
        gradient: G,
        mut undo: impl FnMut(Step, G, &mut Gradients<G>) -> Result<()>,
    ) -> Result<()> {
        let mut gradients = Gradients(self.steps.iter().map(|_| None).collect());
        gradients.set(output, gradient);
        for (index, step) in self.steps.into_iter().enumerate().rev() {
            if let Some(gradient) = gradients.take(Some(index)) {
                undo(step, gradient, &mut gradients)?;
            }
        }
        Ok(())
    }
}
