"""The words of each example. Its settings are the file of the same name in `resources/examples`."""

from typing import NamedTuple

from bayes_gui.text.language import N_


class Lesson(NamedTuple):
    title: str
    question: str
    watch: str
    next: str


LESSONS = {
    "classic": Lesson(
        N_("The classic experiment"),
        N_("What do more data buy, and what do more draws buy?"),
        N_(
            "Less data give a wider blue band, and no number of draws narrows it. Draws narrow "
            "only the amber band, as the mean settles on the exact posterior mean."
        ),
        N_("Choose “Zoom to the error”. Then see the variance settle too, in the Variance view."),
    ),
    "conjugate": Lesson(
        N_("The conjugate prior"),
        N_("How far does a Normal(0, 1) prior pull the estimate?"),
        N_(
            "The MAP is the sample mean times N/(N + 1): half of it for one observation, and "
            "nearly all of it for a hundred."
        ),
        N_("Drag the prior's scale, and watch the gap between the two vertical lines."),
    ),
    "likelihood-or-prior": Lesson(
        N_("Sample from the likelihood or from the prior?"),
        N_("Both are valid. Which one wastes fewer draws?"),
        N_(
            "The likelihood narrows as N grows, and draws from the prior miss it. At N = 2000 the "
            "prior keeps about 2 effective draws of 1,000."
        ),
        N_("Make the prior Normal(3, 0.01). It is now the narrower one, and the winner changes."),
    ),
    "robust-prior": Lesson(
        N_("Normal against Cauchy prior"),
        N_("Both priors expect μ near 0, and the data say 8. Which one gives way?"),
        N_(
            "The Normal prior drags the posterior to a place that neither it nor the data "
            "supports. The Cauchy prior's heavy tail lets the data win."
        ),
        N_("Drag the true mean down to 1, where the two priors nearly agree."),
    ),
    "coverage": Lesson(
        N_("Even large data sets can miss"),
        N_("Eight studies each take 1,000 observations. Do all their intervals hold the truth?"),
        N_(
            "An 80% interval misses one time in five, whatever the size: expect 1.6 misses in "
            "eight. With so much data, credible and confidence intervals nearly coincide."
        ),
        N_("Press “New data” a few times and keep count. Then raise the level to 0.95."),
    ),
    "hidden-spike": Lesson(
        N_("A failure that diagnostics miss"),
        N_("One observation of 5 under Cauchy(0, 0.0001). Can healthy draws be wrong?"),
        N_(
            "Sampling the likelihood gives about 4.5, with a good ESS and Pareto k. The answer is "
            "2.25: half the posterior is a spike at 0 that no draw visits."
        ),
        N_("Open the Posterior view to see the spike, which the adaptive method finds."),
    ),
    "race": Lesson(
        N_("The methods race"),
        N_("Six methods, one problem. Whose error falls fastest?"),
        N_(
            "Random draws follow the dashed square-root law: a hundred times the work for one "
            "more digit. Quasi-Monte Carlo falls more steeply. The variational fit stops short."
        ),
        N_("Raise the draws to 1e6, and watch quasi-Monte Carlo pull further ahead."),
    ),
    "two-modes": Lesson(
        N_("Variational Bayes against sampling"),
        N_("What does the nearest Normal make of a posterior with two modes?"),
        N_(
            "It settles on one mode and ignores the other, so its SD is far too small. The "
            "weighted draws fill in both."
        ),
        N_("Set the mean to 2, so that the modes merge, and see the gap shrink."),
    ),
    "cavendish": Lesson(
        N_("Cavendish weighs the earth"),
        N_(
            "Henry Cavendish measured the earth's density 29 times in 1798 (figures as given by "
            "Stigler, 1977). Do they agree with today's 5.51?"
        ),
        N_("The 95% interval runs from 5.36 to 5.53, so it just holds today's value."),
        N_("Press “Compare eight priors” to see how little the prior matters."),
    ),
    "darwin": Lesson(
        N_("Darwin's maize"),
        N_(
            "Charles Darwin (1876) grew 15 pairs of maize plants, one cross-fertilised and one "
            "self-fertilised. Are the crossed plants taller?"
        ),
        N_("Probably: P(μ > 0) is 0.975, and the 95% interval only just clears zero."),
        N_("Delete the two negative values, and see how much they weigh."),
    ),
}
