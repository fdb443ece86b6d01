"""The default GT-D2G: a GCN over the candidates' statistics, a pointer, and a head that weighs the links."""

from conceptatlas_ml.maps.batches import Batch
from conceptatlas_ml.maps.layers import FORBIDDEN, Array, Decoding, Layers, mean_node, relu

_DROPOUT = 0.2
# The share of the text's links that the link head has to do without while it learns.
_HIDDEN_LINKS = 0.1
# The share of documents whose class the nodes must tell alone. Else the pointer need not care about it.
_HIDDEN_TEXTS = 0.25


def decode(layers: Layers, batch: Batch[Array], size: int, *, predicts: bool, reads_text: bool) -> Decoding:
    xp, nodes = layers.xp, _encode(layers, batch)
    scores, picks, states, endings = _point(layers, batch, nodes, size)
    chosen, present = picks[..., 1:], layers.before_the_end(picks)
    links = _link(layers, batch, layers.fixed(chosen), xp.tanh(xp.concatenate([chosen @ nodes, states], -1)))
    logits = None
    if predicts:
        # A node tells the predictor of its setting: the whole text to predict labels, and else its neighbours.
        if reads_text:
            text = layers.thinned(batch.text, _HIDDEN_TEXTS, batch.text[:, :1])
            setting = text[:, None] + xp.zeros_like(batch.vectors)
        else:
            setting = (batch.links @ batch.vectors) / (1 + batch.links.sum(-1)[..., None])
        seen = chosen @ xp.concatenate([nodes, batch.vectors, setting], -1)
        logits = layers.predict(layers.dropout(seen, _DROPOUT), links, present)
    return Decoding(logits, scores, picks, present, links, endings)


def _encode(layers: Layers, batch: Batch[Array]) -> Array:
    nodes = layers.linear("from_features", batch.features)
    if batch.vectors.shape[-1]:
        centre = mean_node(batch.vectors, batch.real)[:, None]
        lengths = ((batch.vectors**2).sum(-1) * (centre**2).sum(-1)) ** 0.5
        closeness = (batch.vectors * centre).sum(-1) / (lengths + 1e-6)
        meaning = layers.xp.concatenate([batch.vectors, closeness[..., None]], -1)
        nodes = nodes + meaning @ layers.weights["from_vectors"].T
    nodes = relu(nodes)
    links = batch.links + layers.eye(batch.links)
    scale = links.sum(-1) ** -0.5
    links = links * scale[:, :, None] * scale[:, None]
    for layer in ("convolutions.0", "convolutions.1"):
        nodes = nodes + relu(links @ layers.linear(f"{layer}.lin", nodes) + layers.weights[f"{layer}.bias"])
    return nodes


def _point(layers: Layers, batch: Batch[Array], nodes: Array, size: int) -> list[Array]:
    xp, places = layers.xp, layers.with_end(nodes)
    keys, state, last = layers.linear("pointer.key", places), mean_node(nodes, batch.real), 0 * nodes[:, 0]
    relations = (batch.links, batch.overlap, batch.clashes + layers.eye(batch.links))
    # How each node stands to those chosen so far. Being linked to them, and sharing their words, has a worth.
    linked = overlapping = barred = xp.zeros_like(batch.real)
    of_link, of_overlap = layers.weights["nearness"]
    steps = []
    for step in range(min(size, nodes.shape[1])):
        state, wishes = layers.attend(keys, last, state)
        bonus = xp.where(barred >= batch.real, FORBIDDEN, of_link * linked + of_overlap * overlapping)
        scores = wishes + xp.concatenate([xp.full_like(bonus[:, :1], 0 if step else FORBIDDEN), bonus], -1)
        pick = layers.choose(scores)
        last = (pick[:, None] @ places)[:, 0]
        node = layers.fixed(pick)[:, None, 1:].round()
        linked, overlapping, barred = (
            xp.maximum(so_far, (node @ relation)[:, 0])
            for so_far, relation in zip((linked, overlapping, barred), relations, strict=True)
        )
        steps.append((scores, pick, state, wishes[:, 0]))
    return [xp.stack(column, 1) for column in zip(*steps, strict=True)]


def _link(layers: Layers, batch: Batch[Array], chosen: Array, ends: Array) -> Array:
    xp = layers.xp
    in_text, overlap = (chosen @ matrix @ chosen.mT for matrix in (batch.links, batch.overlap))
    in_text = layers.thinned(xp.triu(in_text, 1), _HIDDEN_LINKS)
    in_text = in_text + in_text.mT
    ends = layers.linear("link_ends", ends)
    evidence = layers.linear("link_evidence", xp.stack([in_text, xp.sign(in_text), overlap], -1))
    strength = layers.linear("link_strength", xp.tanh(ends[:, :, None] + ends[:, None] + evidence))[..., 0]
    return layers.sigmoid(strength) * (1 - layers.eye(strength))
