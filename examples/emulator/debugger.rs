//! Serves a hart to GDB. The adapter answers all that is about registers.

use crate::hart::{Hart, Stop};
use gdbstub::common::Signal;
use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine as State;
use gdbstub::stub::{DisconnectReason, GdbStub, SingleThreadStopReason};
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::single_register_access::*;
use gdbstub::target::ext::base::singlethread::*;
use gdbstub::target::ext::breakpoints::*;
use gdbstub::target::ext::target_description_xml_override::*;
use gdbstub::target::{Target, TargetError, TargetResult};
use regdef::adapters::gdbstub::{Adapter, Arch, RegId, Registers};
use regdef_targets::riscv32::{Mode, RiscV32};
use std::collections::HashSet;
use std::convert::Infallible;
use std::io::{self, Read, Write};
use std::sync::mpsc::{self, TryRecvError};
use std::thread;

type Reason = SingleThreadStopReason<u32>;

/// How many instructions run between two looks for GDB's interrupt.
const BURST: usize = 1024;

/// Obeys GDB until it leaves, or the program exits.
pub fn serve(hart: Hart) -> crate::Result<()> {
    let adapter = Adapter::new(hart.regs.scale(), Mode::DEFAULT)?;
    let stub = GdbStub::builder(Output(io::stdout())).packet_buffer_size(adapter.packet_size());
    let mut target = Debugged { hart, adapter, breakpoints: HashSet::new(), is_stepping: false };

    // A thread reads, since standard input cannot be asked whether it would block.
    let (sender, input) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lock().bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte))
    });

    let mut state = stub.build()?.run_state_machine(&mut target)?;
    loop {
        state = match state {
            State::Idle(stub) => match input.recv() {
                Ok(byte) => stub.incoming_data(&mut target, byte)?,
                Err(_) => return Ok(()),
            },
            State::Running(stub) => match input.try_recv() {
                Ok(byte) => stub.incoming_data(&mut target, byte)?,
                Err(TryRecvError::Disconnected) => return Ok(()),
                Err(TryRecvError::Empty) => match (0..BURST).find_map(|_| target.advance()) {
                    Some(reason) => stub.report_stop(&mut target, reason)?,
                    None => stub.into(),
                },
            },
            State::CtrlCInterrupt(stub) => {
                stub.interrupt_handled(&mut target, Some(Reason::Signal(Signal::SIGINT)))?
            }
            State::Disconnected(mut stub) => {
                // GDB waits for an answer to `kill`, and gdbstub gives none.
                if stub.get_reason() == DisconnectReason::Kill {
                    stub.borrow_conn().write_all(b"$OK#9a")?;
                }
                return Ok(stub.borrow_conn().flush()?);
            }
        };
    }
}

struct Output(io::Stdout);

impl Connection for Output {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.0.write_all(&[byte])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

struct Debugged {
    hart: Hart,
    adapter: Adapter<RiscV32>,
    breakpoints: HashSet<u32>,
    is_stepping: bool,
}

impl Debugged {
    /// Runs one instruction, and tells why GDB must hear of it, if it must.
    fn advance(&mut self) -> Option<Reason> {
        if self.breakpoints.contains(&self.hart.pc()) {
            return Some(Reason::SwBreak(()));
        }
        Some(match self.hart.step() {
            Ok(()) => return self.is_stepping.then_some(Reason::DoneStep),
            Err(Stop::Exit(status)) => Reason::Exited(status),
            Err(Stop::Breakpoint) => Reason::Signal(Signal::SIGTRAP),
            Err(Stop::IllegalInstruction) => Reason::Signal(Signal::SIGILL),
            Err(Stop::UnknownCall) => Reason::Signal(Signal::SIGSYS),
            Err(Stop::BadAddress) => Reason::Signal(Signal::SIGSEGV),
            Err(Stop::MisalignedJump) => Reason::Signal(Signal::SIGBUS),
        })
    }
}

impl Target for Debugged {
    type Arch = Arch<u32>;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, Arch<u32>, Infallible> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn support_target_description_xml_override(
        &mut self,
    ) -> Option<TargetDescriptionXmlOverrideOps<'_, Self>> {
        Some(self)
    }
}

impl TargetDescriptionXmlOverride for Debugged {
    fn target_description_xml(
        &self,
        annex: &[u8],
        offset: u64,
        length: usize,
        buf: &mut [u8],
    ) -> TargetResult<usize, Self> {
        self.adapter.target_description_xml(annex, offset, length, buf)
    }
}

impl SingleThreadBase for Debugged {
    fn read_registers(&mut self, regs: &mut Registers<u32>) -> TargetResult<(), Self> {
        self.adapter.read_registers(&self.hart.regs, regs)
    }

    fn write_registers(&mut self, regs: &Registers<u32>) -> TargetResult<(), Self> {
        self.adapter.write_registers(&mut self.hart.regs, regs)
    }

    fn read_addrs(&mut self, start: u32, data: &mut [u8]) -> TargetResult<usize, Self> {
        let bytes = self.hart.bytes(start, data.len()).or(Err(TargetError::NonFatal))?;
        data.copy_from_slice(bytes);
        Ok(data.len())
    }

    fn write_addrs(&mut self, start: u32, data: &[u8]) -> TargetResult<(), Self> {
        let bytes = self.hart.bytes(start, data.len()).or(Err(TargetError::NonFatal))?;
        bytes.copy_from_slice(data);
        Ok(())
    }

    fn support_single_register_access(&mut self) -> Option<SingleRegisterAccessOps<'_, (), Self>> {
        Some(self)
    }

    fn support_resume(&mut self) -> Option<SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl SingleRegisterAccess<()> for Debugged {
    fn read_register(&mut self, (): (), id: RegId, buf: &mut [u8]) -> TargetResult<usize, Self> {
        self.adapter.read_register(&self.hart.regs, id, buf)
    }

    fn write_register(&mut self, (): (), id: RegId, value: &[u8]) -> TargetResult<(), Self> {
        self.adapter.write_register(&mut self.hart.regs, id, value)
    }
}

impl SingleThreadResume for Debugged {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.is_stepping = false;
        Ok(())
    }

    fn support_single_step(&mut self) -> Option<SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadSingleStep for Debugged {
    fn step(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.is_stepping = true;
        Ok(())
    }
}

impl Breakpoints for Debugged {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }
}

impl SwBreakpoint for Debugged {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.breakpoints.insert(address);
        Ok(true)
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        Ok(self.breakpoints.remove(&address))
    }
}
