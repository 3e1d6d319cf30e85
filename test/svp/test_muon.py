"""Our Muon against torch's, which differs only in its precision."""

import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")


@pytest.mark.parametrize("shape", [(12, 40), (40, 12)])
@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_it_takes_the_steps_that_torch_does(shape, precision):
    from svp_planner.training.muon import Muon

    torch.manual_seed(0)
    start = torch.randn(shape)
    ours, theirs = start.clone(), start.clone()
    optimizers = (
        Muon([ours], 0.1, precision),
        torch.optim.Muon([theirs], 0.1, weight_decay=0.02, ns_steps=3, adjust_lr_fn="match_rms_adamw"),
    )
    for gradient in torch.randn(5, *shape):
        ours.grad, theirs.grad = gradient.clone(), gradient.clone()
        for optimizer in optimizers:
            optimizer.step()
    assert (ours - theirs).norm() < 0.04 * (theirs - start).norm()
