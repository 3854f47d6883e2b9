"""A simulated Mega 2560 with the wearable's sensors. Its time passes only when it is told to run."""

import os
import struct
import subprocess
from contextlib import ExitStack, suppress
from enum import IntEnum
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from twinseal.crypto import Scheme
from twinseal.errors import TwinsealError
from twinseal.files import try_lock, write_durably

if TYPE_CHECKING:
    from twinseal_simulators.virtual.signals import Signals

CLOCK_HZ = 16_000_000
EEPROM_BYTES = 4096
BOOTLOADER_S = 1.0

_BUILT = Path(str(distribution("twinseal").locate_file("twinseal_simulators/virtual")))
PROGRAM, IMAGE = _BUILT / "board", _BUILT / "wearable.bin"

_REQUEST, _REPLY = struct.Struct("=4Q"), struct.Struct("=7Q")
_NEVER = 2**64 - 1


class _Operation(IntEnum):
    RUN = 0
    FLASH = 1
    SET_ECG = 2
    SET_MOTION = 3
    RESET = 4
    CUT_POWER = 5
    READ_RAM = 6
    HANG = 7
    POWER_SENSOR = 8
    WRITE_RAM = 9


class Meter(NamedTuple):
    """Totals since the board was made. Stacks are the deepest so far, in bytes."""

    cycles: int
    eeprom_writes: int
    asleep_cycles: int
    interrupts: int
    main_stack: int
    interrupt_stack: int


def is_built() -> bool:
    return PROGRAM.exists()


def image_for(scheme: Scheme, oracles: int = 3) -> Path:
    """A split scheme has an image for panels of up to three, and one for four."""
    return _BUILT / f"{scheme.label}-{max(oracles, 3)}" / IMAGE.name if scheme.split else IMAGE


class Board:
    """The file `eeprom` holds the device's keys, and at every instant what a power cut would leave."""

    meter: Meter

    def __init__(self, eeprom: Path, signals: "Signals | None" = None, image: Path = IMAGE) -> None:
        if not is_built():
            raise TwinsealError(
                "this build has no virtual wearable; install gcc-avr, avr-libc, arduino-core-avr and"
                " libsimavr-dev, and build Twinseal again"
            )
        self.eeprom = eeprom
        self._incoming = b""
        with ExitStack() as stack:
            self._file = stack.enter_context(_created(eeprom).open("r+b")).fileno()
            _claim(self._file, eeprom)
            pipe = subprocess.PIPE
            command = [str(PROGRAM), str(self._file)]
            self._process = stack.enter_context(
                subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, pass_fds=[self._file], start_new_session=True
                )
            )
            stack.callback(self._process.kill)
            self.flash(image.read_bytes())
            if signals:
                self._ask(_Operation.SET_ECG, data=signals.ecg.tobytes())
                self._ask(_Operation.SET_MOTION, data=signals.motion.tobytes())
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(BrokenPipeError):
            self._resources.close()

    @property
    def seconds(self) -> float:
        return self.meter.cycles / CLOCK_HZ

    def reached(self, seconds: float) -> bool:
        return self.meter.cycles >= round(seconds * CLOCK_HZ)

    def advance(self, until_s: float, until_write: int = _NEVER) -> bytes:
        """What the UART sends. Stops early at each frame's flags, and as that EEPROM write begins."""
        incoming, self._incoming = self._incoming, b""
        return self._ask(_Operation.RUN, round(until_s * CLOCK_HZ), until_write, incoming)

    def receive(self, data: bytes) -> None:
        """Puts bytes on the wire to the UART."""
        self._incoming += data

    def flash(self, image: bytes) -> None:
        self._ask(_Operation.FLASH, data=image)

    def reset(self) -> None:
        """As the button or the USB bridge does it: RAM stays, and the bootloader waits for a second."""
        self._incoming = b""
        self._ask(_Operation.RESET, round(BOOTLOADER_S * CLOCK_HZ))

    def cut_power(self, off_s: float = 0) -> None:
        self._incoming = b""
        self._ask(_Operation.CUT_POWER, round(off_s * CLOCK_HZ))

    def hang(self) -> None:
        """Traps the main program in a loop."""
        self._ask(_Operation.HANG)

    def power_sensor(self, on: bool) -> None:
        """The ADXL345 loses its settings either way."""
        self._ask(_Operation.POWER_SENSOR, on)

    def ram(self) -> bytes:
        """The whole data space, registers included."""
        return self._ask(_Operation.READ_RAM)

    def write_ram(self, address: int, data: bytes) -> None:
        self._ask(_Operation.WRITE_RAM, address, data=data)

    def sync(self) -> None:
        os.fsync(self._file)

    def _ask(self, operation: _Operation, value: int = 0, writes: int = 0, data: bytes = b"") -> bytes:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            requests.write(_REQUEST.pack(operation, value, writes, len(data)) + data)
            requests.flush()
            *readings, size = _REPLY.unpack(replies.read(_REPLY.size))
        except (BrokenPipeError, struct.error):
            raise TwinsealError(f"the simulated board ended with status {self._process.wait()}") from None
        self.meter = Meter(*readings)
        return replies.read(size)


def _created(eeprom: Path) -> Path:
    if not eeprom.exists():
        with suppress(FileExistsError):
            write_durably(eeprom, b"\xff" * EEPROM_BYTES, replace=False)
    return eeprom


def _claim(file: int, eeprom: Path) -> None:
    if os.fstat(file).st_size != EEPROM_BYTES:
        raise TwinsealError(f"{eeprom} is not an EEPROM image, which has {EEPROM_BYTES:,} bytes")
    if not try_lock(file):
        raise TwinsealError(f"another virtual wearable is using {eeprom}")
