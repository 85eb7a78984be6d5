//! The card, its memory and its queues of work.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use cudarc::driver::{
    CudaContext, CudaModule, CudaSlice, CudaStream, DevicePtr, DeviceRepr, LaunchConfig,
    PushKernelArg, result, sys,
};

use super::{GpuKernel, Span, Zeroed};
use crate::files;

const BLOCK_THREADS: u32 = 128;
const MAX_KERNEL_BYTES: u64 = 64 << 20;

#[derive(Clone)]
pub enum Card {
    Cuda(Arc<CudaContext>, Arc<CudaModule>),
    /// The processor runs each thread in turn.
    Emulated,
}

/// A queue of work, which is done in order. Those of several streams run side by side.
pub struct Stream(Option<(Arc<CudaStream>, Arc<CudaModule>)>);

/// Memory on the card, which one stream uses.
pub struct Buffer<T> {
    memory: Allocation,
    len: usize,
    items: PhantomData<T>,
}

enum Allocation {
    Cuda(CudaSlice<u8>),
    Emulated(Vec<Aligned>),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Aligned([u8; 64]);

#[repr(transparent)]
struct Argument<K>(K);

// SAFETY: the card's code is compiled from the same source, so it lays a kernel out alike.
unsafe impl<K: GpuKernel> DeviceRepr for Argument<K> {}

impl Card {
    /// The first card, with the kernels that `make gpu` builds.
    pub fn open(kernels: &Path) -> Result<Self> {
        let cannot = || format!("cannot load {}", kernels.display());
        let code = files::read(kernels, MAX_KERNEL_BYTES).with_context(cannot)?;
        // SAFETY: this only tries to load NVIDIA's driver.
        let has_driver = unsafe { sys::is_culib_present() };
        ensure!(has_driver, "--gpu needs NVIDIA's driver, which is not installed");
        let context = CudaContext::new(0).context("cannot open the graphics card")?;
        // SAFETY: no buffer is used by two streams.
        unsafe { context.disable_event_tracking() };
        context.set_blocking_synchronize()?;
        let code = cudarc::nvrtc::Ptx::from_binary([&code[..], &[0]].concat());
        let module = context.load_module(code).with_context(cannot)?;
        Ok(Self::Cuda(context, module))
    }

    /// The card serves an `urgent` stream before the others.
    pub fn stream(&self, urgent: bool) -> Result<Stream> {
        let Self::Cuda(context, module) = self else { return Ok(Stream(None)) };
        let stream = context.new_stream_with_priority(-i32::from(urgent))?;
        Ok(Stream(Some((stream, Arc::clone(module)))))
    }
}

impl Stream {
    pub fn zeroed<T: Zeroed>(&self, len: usize) -> Result<Buffer<T>> {
        ensure!((1..=u32::MAX as usize).contains(&len), "the card cannot hold {len} items");
        let bytes = len * size_of::<T>();
        let memory = match &self.0 {
            Some((stream, _)) => {
                Allocation::Cuda(stream.alloc_zeros(bytes).context("the card's memory is full")?)
            }
            None => {
                Allocation::Emulated(bytemuck::zeroed_vec(bytes.div_ceil(size_of::<Aligned>())))
            }
        };
        Ok(Buffer { memory, len, items: PhantomData })
    }

    pub fn upload<T: Zeroed>(&self, items: &[T]) -> Result<Buffer<T>> {
        let mut buffer = self.zeroed(items.len())?;
        let first: *mut T = buffer.span().first;
        // SAFETY: the buffer has room for the items, and the driver reads them before it returns.
        unsafe {
            match &self.0 {
                Some((it, _)) => result::memcpy_htod_async(first as u64, items, it.cu_stream())?,
                None => first.copy_from_nonoverlapping(items.as_ptr(), items.len()),
            }
        }
        Ok(buffer)
    }

    /// Waits for the work so far, and reads its result.
    pub fn download<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let mut items = bytemuck::zeroed_vec(buffer.len);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut items);
        match &buffer.memory {
            Allocation::Cuda(memory) => {
                // The copy would wait too, but it would keep a core busy meanwhile.
                memory.stream().synchronize().context("a kernel has failed")?;
                memory.stream().memcpy_dtoh(memory, bytes)?;
            }
            Allocation::Emulated(it) => {
                bytes.copy_from_slice(&bytemuck::cast_slice(it)[..bytes.len()])
            }
        }
        Ok(items)
    }

    /// Runs a kernel on so many threads. Its buffers must be this stream's, and no thread may use
    /// an item that another one changes, except to add to it.
    pub fn launch<K: GpuKernel>(&self, kernel: K, threads: usize) -> Result<()> {
        let threads = u32::try_from(threads).context("there are too many threads for the card")?;
        let Some((stream, module)) = &self.0 else {
            (0..threads).for_each(|thread| kernel.run(thread));
            return Ok(());
        };
        let function = module.load_function(K::NAME).context("the kernels are not this lab's")?;
        let config = LaunchConfig {
            grid_dim: (threads.div_ceil(BLOCK_THREADS), 1, 1),
            block_dim: (BLOCK_THREADS, 1, 1),
            shared_mem_bytes: 0,
        };
        // SAFETY: every entry point takes its kernel and the number of threads.
        unsafe {
            stream.launch_builder(&function).arg(&Argument(kernel)).arg(&threads).launch(config)
        }?;
        Ok(())
    }
}

impl<T> Buffer<T> {
    /// The items, for a kernel that is launched while the buffer lives.
    pub fn span(&mut self) -> Span<T> {
        let first = match &mut self.memory {
            Allocation::Cuda(memory) => memory.device_ptr(memory.stream()).0 as *mut T,
            Allocation::Emulated(memory) => memory.as_mut_ptr().cast(),
        };
        Span { first, last_index: (self.len - 1) as u32 }
    }

    pub fn clear(&mut self) -> Result<()> {
        match &mut self.memory {
            Allocation::Cuda(memory) => Arc::clone(memory.stream()).memset_zeros(memory)?,
            Allocation::Emulated(memory) => bytemuck::fill_zeroes(memory),
        }
        Ok(())
    }
}
