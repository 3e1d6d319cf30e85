import contextlib
import itertools
import os
import signal
import subprocess
import sys
from collections import defaultdict

import pytest
from command import MARIO, PATIENCE, ROOT, start, wait_until

_numbers = itertools.count()


class Bench:
    """Real node processes in a namespace of their own, and a real node that listens to them."""

    def __init__(self, rclpy):
        self.namespace = f"/test{os.getpid()}_{next(_numbers)}"
        # A context that has known killed processes can take seconds to find those that inherit their ports.
        self._context = rclpy.Context()
        rclpy.init(context=self._context, signal_handler_options=rclpy.signals.SignalHandlerOptions.NO)
        self.node = rclpy.create_node("probe", namespace=self.namespace, context=self._context)
        self._executor = rclpy.executors.SingleThreadedExecutor(context=self._context)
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

    def meet(self, node):
        """Wait until a node has found all that the probe has made so far, which it shows by answering a new client."""
        from rcl_interfaces.srv import ListParameters

        client = self.node.create_client(ListParameters, f"{node}/list_parameters")

        def answers():
            future = client.call_async(ListParameters.Request())
            self._executor.spin_until_future_complete(future, 0.5)
            return future.done()

        self.until(client.service_is_ready)
        self.until(answers)

    def call(self, kind, name, **request):
        client = self.node.create_client(kind, name)
        self.meet(name.partition("/")[0])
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
        # Gently first, since a killed process leaves its shared memory behind.
        for stop in (signal.SIGINT, signal.SIGKILL):
            for process in self._processes:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, stop)
            for process in self._processes:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(5)
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()
        self._context.destroy()


@pytest.fixture
def bench():
    rclpy = pytest.importorskip("rclpy", reason="the ros extra is not installed")
    pytest.importorskip("rclpy.executors")
    with contextlib.closing(Bench(rclpy)) as bench:
        yield bench
