import contextlib
import itertools
import os
import select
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
        self._clients, self._errors = {}, defaultdict(bytes)

    def start(self, *command, **options):
        self._processes.append(start(*command, **options))
        return self._processes[-1]

    def launch(self, executable, **parameters):
        settings = [part for name, value in parameters.items() for part in ("-p", f"{name}:={value}")]
        script = ROOT / "scripts" / executable
        return self.start(sys.executable, script, "--ros-args", "-r", f"__ns:={self.namespace}", *settings)

    def mario(self, *arguments, **options):
        return self.start(*MARIO, *arguments, "--namespace", self.namespace, **options)

    def another_node(self, name):
        return type(self.node)(name, namespace=self.namespace, context=self._context)

    def listen(self, *topics):
        for topic in topics:
            topic.subscribe(self.node, self.heard[topic].append)

    def errors(self, process):
        """All that a process has written to stderr so far."""
        while select.select([process.stderr], [], [], 0)[0] and (more := os.read(process.stderr.fileno(), 65536)):
            self._errors[process] += more
        return self._errors[process].decode(errors="replace")

    def line_with(self, process, text):
        """Wait for a process to write a line with this text to stderr."""

        def found():
            has_ended, errors = process.poll() is not None, self.errors(process)
            lines = [line for line in errors.split("\n")[:-1] if text in line]
            assert lines or not has_ended, errors
            return lines

        return self.until(found)[0]

    def advertise(self, topic, node):
        """Wait until a node will hear all that the probe publishes on a topic, where others subscribe too."""
        self._publishers[topic] = publisher = topic.publisher(self.node)
        self.meet(node)
        self.until(lambda: publisher.get_subscription_count() >= self.node.count_subscribers(publisher.topic_name))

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

        requests = []

        def answers():
            requests.append(client.call_async(ListParameters.Request()))  # a reply is lost if it comes too early
            self._executor.spin_until_future_complete(requests[-1], 0.5)
            return any(request.done() for request in requests)

        self.until(client.service_is_ready)
        self.until(answers)

    def call(self, kind, name, **request):
        if name not in self._clients:
            self._clients[name] = self.node.create_client(kind, name)
            self.meet(name.partition("/")[0])
            self.until(self._clients[name].service_is_ready)
        future = self._clients[name].call_async(kind.Request(**request))
        self.until(future.done)
        return future.result()

    def set(self, node, name, value):
        """As `ros2 param set` does. Returns why it was refused, or nothing."""
        from rcl_interfaces.srv import SetParameters
        from rclpy.parameter import Parameter

        change = Parameter(name, value=value).to_parameter_msg()
        (result,) = self.call(SetParameters, f"{node}/set_parameters", parameters=[change]).results
        assert result.successful != bool(result.reason)
        return result.reason

    def status(self):
        """The latest `world/status`, as a dict."""
        from mario_sim.ros import topics

        heard = self.heard[topics.STATUS]
        return {pair.key: pair.value for pair in heard[-1].status[0].values} if heard else defaultdict(lambda: "-1")

    def finish(self, process, status=0):
        """The output and the errors of a process that ends as it should."""
        self.until(lambda: (self.errors(process), process.poll())[1] is not None)  # a full pipe would stop it
        output, errors = process.communicate(timeout=PATIENCE)
        errors = self._errors[process].decode(errors="replace") + errors
        assert process.returncode == status, errors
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
