//! Serves a machine of any file, which never runs and whose memory is all zeros.

use crate::session;
use gdbstub::conn::Connection;
use gdbstub::stub::GdbStub;
use gdbstub::stub::state_machine::GdbStubStateMachine as State;
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::single_register_access::*;
use gdbstub::target::ext::base::singlethread::*;
use gdbstub::target::ext::target_description_xml_override::*;
use gdbstub::target::{Target, TargetError, TargetResult};
use regdef::RegisterFile;
use regdef::adapters::gdbstub::{Adapter, Arch, RegId, Registers};
use regdef::machine::{Machine, Scale};
use std::convert::Infallible;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::process::{ChildStdin, Stdio};
use std::thread;

/// Joins GDB's pipe to its own standard input and output, which this process holds.
const RELAY: &str = "cat <&3 4>&- & exec cat >&4";

pub struct Server<F: RegisterFile> {
    pub machine: Machine<F, Box<[u8]>>,
    pub adapter: Adapter<F>,
    /// What GDB gets in the place of the adapter's description.
    pub other_xml: Option<String>,
}

impl<F: RegisterFile> Server<F> {
    pub fn new(mode: F::Mode, scale: u32) -> Self {
        let scale = Scale::new(scale).unwrap();
        let adapter = Adapter::new(scale, mode).unwrap();
        Self { machine: Machine::on_heap(scale), adapter, other_xml: None }
    }

    /// Lets GDB connect and run `commands`, and gives the lines that it printed.
    pub fn debug(&mut self, commands: &[&str]) -> Vec<String> {
        let mut gdb = session::gdb(RELAY, &[commands, &["disconnect"]].concat());
        gdb.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut gdb = gdb.spawn().unwrap();
        let to_gdb = gdb.stdin.take().unwrap();
        let from_gdb = gdb.stdout.take().unwrap();
        let printed = thread::spawn(|| gdb.wait_with_output().unwrap().stderr);

        let stub = GdbStub::builder(Pipe(BufWriter::new(to_gdb)));
        let stub = stub.packet_buffer_size(self.adapter.packet_size()).build().unwrap();
        let mut state = stub.run_state_machine(self).unwrap();
        for byte in BufReader::new(from_gdb).bytes() {
            let State::Idle(stub) = state else { break };
            state = stub.incoming_data(self, byte.unwrap()).unwrap();
        }
        session::lines(&printed.join().unwrap())
    }
}

struct Pipe(BufWriter<ChildStdin>);

impl Connection for Pipe {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.0.write_all(&[byte])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<F: RegisterFile> Target for Server<F> {
    type Arch = Arch<u64>;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, Arch<u64>, Infallible> {
        BaseOps::SingleThread(self)
    }

    fn guard_rail_implicit_sw_breakpoints(&self) -> bool {
        true
    }

    fn support_target_description_xml_override(
        &mut self,
    ) -> Option<TargetDescriptionXmlOverrideOps<'_, Self>> {
        Some(self)
    }
}

impl<F: RegisterFile> TargetDescriptionXmlOverride for Server<F> {
    fn target_description_xml(
        &self,
        annex: &[u8],
        offset: u64,
        length: usize,
        buf: &mut [u8],
    ) -> TargetResult<usize, Self> {
        let Some(xml) = &self.other_xml else {
            return self.adapter.target_description_xml(annex, offset, length, buf);
        };
        let rest = xml.as_bytes().get(offset as usize..).unwrap_or_default();
        Ok(rest.take(length as u64).read(buf)?)
    }
}

impl<F: RegisterFile> SingleThreadBase for Server<F> {
    fn read_registers(&mut self, regs: &mut Registers<u64>) -> TargetResult<(), Self> {
        self.adapter.read_registers(&self.machine, regs)
    }

    fn write_registers(&mut self, regs: &Registers<u64>) -> TargetResult<(), Self> {
        self.adapter.write_registers(&mut self.machine, regs)
    }

    fn read_addrs(&mut self, _: u64, data: &mut [u8]) -> TargetResult<usize, Self> {
        data.fill(0);
        Ok(data.len())
    }

    fn write_addrs(&mut self, _: u64, _: &[u8]) -> TargetResult<(), Self> {
        Err(TargetError::NonFatal)
    }

    fn support_single_register_access(&mut self) -> Option<SingleRegisterAccessOps<'_, (), Self>> {
        Some(self)
    }
}

impl<F: RegisterFile> SingleRegisterAccess<()> for Server<F> {
    fn read_register(&mut self, (): (), id: RegId, buf: &mut [u8]) -> TargetResult<usize, Self> {
        self.adapter.read_register(&self.machine, id, buf)
    }

    fn write_register(&mut self, (): (), id: RegId, value: &[u8]) -> TargetResult<(), Self> {
        self.adapter.write_register(&mut self.machine, id, value)
    }
}
