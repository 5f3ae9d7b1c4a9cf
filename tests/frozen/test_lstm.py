import numpy as np
import pytest
import torch

from lowres_ner.tagging.lstm import BiLstm


@pytest.fixture(scope="module")
def ways():
    torch.manual_seed(0)
    return torch.nn.ModuleDict({way: torch.nn.LSTM(7, 5) for way in ("rightward", "leftward")})


def arrays(ways):
    return {name: tensor.numpy() for name, tensor in ways.state_dict().items()}


def test_the_states_are_those_of_torch(ways):
    vectors = torch.randn(9, 7)
    expected = torch.cat([ways["rightward"](vectors)[0], ways["leftward"](vectors.flip(0))[0].flip(0)], dim=1)
    np.testing.assert_allclose(BiLstm(arrays(ways))(vectors.numpy()), expected.detach().numpy(), atol=1e-5)


def test_a_passage_does_not_depend_on_its_neighbours(ways):
    lstm, vectors = BiLstm(arrays(ways)), torch.randn(12, 7).numpy()
    assert np.array_equal(lstm(vectors, [1, 4, 7])[1:5], lstm(vectors[1:5]))


def test_weights_that_do_not_fit_together_are_refused(ways):
    cut = {name: array[:, :4] if "weight_hh" in name else array for name, array in arrays(ways).items()}
    with pytest.raises(ValueError, match="do not fit"):
        BiLstm(cut)
