"""Where does tokenization go wrong?"""

from functools import partial

from bpe_ui.experiments import audit, corpora, languages, pipelines, subjects, words
from bpe_ui.session import params, visits
from bpe_ui.session.bound import widgets
from bpe_ui.session.settings import chosen_algorithm
from bpe_ui.toolbar import toolbar

# Settings shows what the open experiment uses, and each experiment writes its own caption.
tab = visits.choice(params.EXPERIMENT)
current = toolbar.show(
    "Where does tokenization go wrong?",
    "speeches-1m",
    chosen_algorithm() if tab in ("numbers", "tail", "audit") else params.HOME_PAGE,
    with_caption=False,
    is_comparing=tab == "morphemes",
)
subjects.how_it_was_read(current)

EXPERIMENTS = {
    "languages": ("Languages", languages.show),
    "numbers": ("Numbers", words.numbers),
    "domain": ("Kinds of text", corpora.domain),
    "tail": ("Rare words", words.long_tail),
    "morphemes": ("Word parts", words.morphemes),
    "duplicates": ("Repeated junk", corpora.duplicates),
    "pipeline": ("Text preparation", pipelines.side_by_side),
    "wrong": ("The wrong tokenizer", pipelines.wrong_tokenizer),
    "compression": ("Compression", pipelines.compression),
    "audit": ("Report card", audit.show),
}
widgets.tabs(
    params.EXPERIMENT,
    {name: (title, partial(show, current)) for name, (title, show) in EXPERIMENTS.items()},
)
