import contextlib
import itertools
import os
import signal
import sys
from collections import defaultdict

import pytest
from command import MARIO, PATIENCE, ROOT, start, wait_until

_numbers = itertools.count()


class Bench:
    """Real node processes in a namespace of their own, and a real node that listens to them."""

    def __init__(self, rclpy):
        self.namespace = f"/test{os.getpid()}_{next(_numbers)}"
        self.node = rclpy.create_node("probe", namespace=self.namespace)
        self._executor = rclpy.executors.SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self.heard, self._processes, self._publishers = defaultdict(list), [], {}

    def start(self, *command, **options):
        self._processes.append(start(*command, **options))
        return self._processes[-1]

    def launch(self, executable, **parameters):
        settings = [part for name, value in parameters.items() for part in ("-p", f"{name}:={value}")]
        script = ROOT / "scripts" / executable
        return self.start(sys.executable, script, "--ros-args", "-r", f"__ns:={self.namespace}", *settings)

    def mario(self, *arguments, **options):
        return self.start(*MARIO, *arguments, "--namespace", self.namespace, **options)

    def listen(self, *topics):
        for topic in topics:
            topic.subscribe(self.node, self.heard[topic].append)

    def publish(self, topic, message):
        if topic not in self._publishers:
            self._publishers[topic] = topic.publisher(self.node)
            self.until(self._publishers[topic].get_subscription_count)
        self._publishers[topic].publish(message)

    def until(self, condition, seconds=PATIENCE):
        return wait_until(condition, seconds, lambda: self._executor.spin_once(0.01))

    def call(self, kind, name, **request):
        client = self.node.create_client(kind, name)
        # A service can be found before it has found the client to answer.
        self.until(client.service_is_ready)
        future = client.call_async(kind.Request(**request))
        self.until(future.done, 20)
        return future.result()

    def status(self):
        """The latest `world/status`, as a dict."""
        from mario_sim.ros import topics

        heard = self.heard[topics.STATUS]
        return {pair.key: pair.value for pair in heard[-1].status[0].values} if heard else defaultdict(lambda: "-1")

    def finish(self, process):
        """The output and the errors of a process that ends well."""
        self.until(lambda: process.poll() is not None)
        output, errors = process.communicate()
        assert process.returncode == 0, errors
        assert "Traceback" not in errors
        return output, errors

    def close(self):
        for process in self._processes:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self._executor.shutdown()
        self.node.destroy_node()


@pytest.fixture(scope="session")
def ros():
    rclpy = pytest.importorskip("rclpy", reason="the ros extra is not installed")
    pytest.importorskip("rclpy.executors")
    rclpy.init(signal_handler_options=rclpy.signals.SignalHandlerOptions.NO)
    yield rclpy
    rclpy.shutdown()


@pytest.fixture
def bench(ros):
    with contextlib.closing(Bench(ros)) as bench:
        yield bench
