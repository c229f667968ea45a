"""Note each change of any instance as an event, with what was seen to cause it."""

from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from visualizer.model.events import Change, Current, Line, stack_of, top_of
from visualizer.model.names import MAX_STATES
from visualizer.tracer.calls import Calls
from visualizer.tracer.game import current_of
from visualizer.tracer.instances import Instances, LiveInstance
from visualizer.tracer.requests import Cause, Requests
from visualizer.tracer.sites import Sites, Statement
from visualizer.tracer.standalone.replacements import Replacements
from visualizer.tracer.writers import writer_of


class Changes:
    """The writer of a tick's `Change` events. Call it only while the probes are muted."""

    def __init__(
        self,
        sites: Sites,
        calls: Calls,
        instances: Instances,
        requests: Requests,
        replacements: Replacements,
    ) -> None:
        self._machines, self._sites, self._calls = sites.machines, sites, calls
        self._instances, self._requests, self._replacements = instances, requests, replacements
        self._current_of = partial(current_of, shared=sites.shared_names)
        self.behind: list[LiveInstance] = []
        """The contexts that `Controller.state` used when it was last read."""
        self.is_late = False
        """Whether changes are being seen too late to tell which statement made them."""
        self._lists: dict[LiveInstance, LiveInstance] = {}
        """The context that holds the stack, for each part that gives only the top state."""
        self._names: dict[int | None, set[str]] = defaultdict(set)

    def note_part(self, key: str, current: Current, state: object, replaces: bool) -> None:
        """Record a change that the observer saw in `Controller.state`."""
        part = self._instances.part(key)
        part.gives_stack = isinstance(current, tuple)
        earlier = self._hide_context(part, state)
        if isinstance(current, str) and part in self._lists:
            state = self._lists[part].read()
            current = (*stack_of(self._current_of(state))[:-1], current)
        self._note(part, current, state, replaces)
        if earlier and not replaces:
            index, first = earlier
            change = self._calls.events.pop()
            self._calls.events[index] = replace(
                change, file=first.file, line=first.line, chosen_at=first.chosen_at
            )

    def look(self) -> None:
        """Record any change of state in the instances that are not parts of `Controller.state`."""
        instances = self._instances
        touched, instances.touched = instances.touched, []
        for instance in (*touched, *instances.untouchable):
            self._look_at(instance)
        for part, context in self._lists.items():
            self._look_under(part, context)

    def look_last(self) -> None:
        for part in self._instances.parts.values():
            self._hide_context(part, part.state)  # A new context may begin in the same state.
        for instance in list(self._instances.others):
            self._look_at(instance, is_last=True)

    def note_self_loops(self, statement: Statement) -> None:
        """Record a self-loop, if a statement has given an instance the state that it had."""
        for machine in {request.machine for request in self._requests.open}:
            storage = self._machines[machine].storage
            if (storage.variable if storage else "state") not in statement.stores:
                continue
            instance = self._requests.subject(machine, statement)
            if instance and instance.current and not instance.is_hidden:
                if cause := self._requests.cause(instance, instance.current, instance.current):
                    self._append(instance, instance.current, cause)

    def _hide_context(self, part: LiveInstance, state: object) -> tuple[int, Change] | None:
        """Hide the instance that duplicates `part`: the context object that holds the same state.

        Otherwise the machine would be shown twice. A context may get its first state before the
        controller can reach it. That is when the part got it too, so that change is returned with
        its index.
        """
        instances = self._instances
        # A `state` that is only a copy does not show whose it is.
        contexts = list(filter(part.may_be, dict.fromkeys(self.behind))) or list(
            filter(part.may_be, instances.others)
        )
        contexts = [context for context in contexts if context.state_is(state)] or contexts
        earlier = None
        for context in contexts:
            if context.is_new and not context.is_hidden:
                instances.hide(context, part)
                for index in context.changed_at:
                    earlier = (index, self._take_back(index))
        if len(contexts) != 1:
            return None
        if part.machine is not None and self._machines[part.machine].is_stack:
            self._lists |= {} if part.gives_stack else {part: contexts[0]}
        return earlier

    def _look_at(self, instance: LiveInstance, is_last: bool = False) -> None:
        if instance.is_hidden:
            return
        try:
            state = instance.read()
            current = self._current_of(state)
        except Exception:
            return  # Its `name` is not ready yet.
        if current == instance.current or (current is None and not is_last):
            return
        if instance.machine is None:
            self._instances.show(instance, current)
        names = self._names[instance.machine]
        names.update(stack_of(current))
        if len(names) > MAX_STATES:
            self._instances.hide(instance)
        if not instance.is_hidden:
            replaces, _ = self._replacements.changed(instance, instance.current, current)
            self._note(instance, current, state, replaces)

    def _look_under(self, part: LiveInstance, context: LiveInstance) -> None:
        """Record a change of `part` if its stack of states has changed below the top.

        `context` holds the stack. The top alone hides some changes, as when the same state is
        pushed again.
        """
        stack, top = context.read(), top_of(part.current)
        if (
            top
            and stack
            and (current := (*stack_of(self._current_of(stack))[:-1], top)) != part.current
        ):
            self._note(part, current, stack, replaces=False)

    def _take_back(self, index: int) -> Change:
        """Remove and return the change at `index`. Its line takes its place, so no index moves."""
        change = self._calls.events[index]
        assert isinstance(change, Change)
        self._calls.events[index] = Line(change.file, change.line, change.line)
        return change

    def _note(
        self, instance: LiveInstance, current: Current, state: object, replaces: bool
    ) -> None:
        """Record a change, in place of the instance's last one if it `replaces` that."""
        calls = self._calls
        if replaces and instance.changed_at:
            instance.current = self._take_back(instance.changed_at.pop()).before
        before = instance.current
        cause = self._requests.cause(instance, before, current)
        if replaces and before == current:
            instance.state = state
            return
        here = calls.place and (calls.place.file, calls.place.line)
        if not cause or (cause.edge is None and cause.chosen_at in (None, here)):
            is_in_doubt = bool(cause and not cause.chosen_at)
            writer = self._writer(instance, current, is_in_doubt)
            cause = Cause(chosen_at=writer or (cause.chosen_at if cause else None))
        instance.left.append(self._instances.name(instance, before))
        calls.changes += 1
        instance.changed_at.append(len(calls.events))
        self._append(instance, current, cause)
        instance.current, instance.state = current, state

    def _writer(
        self, instance: LiveInstance, current: Current, is_in_doubt: bool
    ) -> tuple[int, int] | None:
        """The file and line of the statement that set the state to `current`, or None if unknown.

        If several requests may have caused the change, so that it `is_in_doubt`, that is the write.
        """
        sites, place = self._sites, self._calls.place
        machine = None if instance.machine is None else self._machines[instance.machine]
        if machine and machine.initial_site and instance.current is None:
            statement = sites.statement_of.get(sites.requests[machine.initial_site])
            is_initial = self._instances.name(instance, current) == machine.initial
            if is_initial and statement and not statement.function:  # A default of its class.
                return statement.event.file, statement.event.line
        if not place or self.is_late:
            return None
        callers = (call.statement for call in reversed(self._calls.stack[:-1]))
        lines = [
            place,
            *(statement.event for statement in callers if statement and not is_in_doubt),
        ]
        calls = [(sites.sources[line.file], line.line) for line in lines]
        chosen = lines[writer_of(calls, machine, instance.current, current)]
        return chosen.file, chosen.line

    def _append(self, instance: LiveInstance, current: Current, cause: Cause) -> None:
        place = self._calls.place
        file, line = (place.file, place.line) if place else cause.chosen_at or (0, 1)
        self._calls.events.append(
            Change(
                file,
                line,
                instance.serial,
                instance.machine,
                instance.key,
                instance.current,
                current,
                instance.gives_stack,
                *cause,
            )
        )
