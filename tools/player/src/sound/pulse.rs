//! Sound on Linux: the user's own PulseAudio or PipeWire server, over its local socket.

use std::error::Error;
use std::io::BufReader;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError};

use super::Queue;

const BYTES_PER_SAMPLE: u32 = 4;
const SERVER_BUFFER_MS: u32 = 40;
/// A server that takes longer to answer is not waited for.
const PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it closes the socket, which ends the thread that feeds the server.
pub struct Stream(UnixStream);

impl Drop for Stream {
    fn drop(&mut self) {
        // An error means that the server has already gone.
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

pub fn open(sample_rate: u32, queue: Arc<Queue>) -> Result<Stream, String> {
    let path = pulseaudio::socket_path_from_env()
        .ok_or("no PulseAudio or PipeWire server is running on this computer")?;
    let start = || -> Result<Stream, Box<dyn Error>> {
        let socket = UnixStream::connect(&path)?;
        let stream = Stream(socket.try_clone()?);
        socket.set_read_timeout(Some(PATIENCE))?;
        let mut server = Server::greet(socket)?;
        let playback = server.create_playback(sample_rate)?;
        stream.0.set_read_timeout(None)?;
        thread::Builder::new()
            .name("sound".to_owned())
            .spawn(move || server.feed(&playback, &queue))?;
        Ok(stream)
    };
    start().map_err(|cause| {
        format!(
            "the sound server at {} did not answer: {cause}",
            path.display()
        )
    })
}

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
    sequence: u32,
}

impl Server {
    fn greet(socket: UnixStream) -> Result<Server, ProtocolError> {
        let version = protocol::MAX_VERSION;
        let mut server = Server {
            socket: BufReader::new(socket),
            version,
            sequence: 0,
        };
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| fs::read(path).ok());
        // A server that knows us by our user id still wants a cookie of the right length.
        let cookie = cookie.unwrap_or_else(|| vec![0; 256]);
        let auth = protocol::AuthParams {
            version,
            supports_shm: false,
            supports_memfd: false,
            cookie,
        };
        let reply: protocol::AuthReply = server.ask(Command::Auth(auth))?;
        server.version = version.min(reply.version);

        let mut props = protocol::Props::new();
        props.set(protocol::Prop::ApplicationName, c"Rustrad");
        server.ask::<protocol::SetClientNameReply>(Command::SetClientName(props))?;
        Ok(server)
    }

    fn create_playback(
        &mut self,
        sample_rate: u32,
    ) -> Result<protocol::CreatePlaybackStreamReply, ProtocolError> {
        let format = protocol::SampleFormat::S16Le;
        let mut params = protocol::PlaybackStreamParams {
            sample_spec: protocol::SampleSpec {
                format,
                channels: 2,
                sample_rate,
            },
            channel_map: protocol::ChannelMap::stereo(),
            ..Default::default()
        };
        params.props.set(protocol::Prop::MediaName, c"Amstrad CPC");
        params.buffer_attr.target_length = sample_rate / 1000 * SERVER_BUFFER_MS * BYTES_PER_SAMPLE;
        params.flags.adjust_latency = true;
        self.ask(Command::CreatePlaybackStream(params))
    }

    /// Sends samples as the server asks for them, until the socket closes.
    fn feed(
        mut self,
        playback: &protocol::CreatePlaybackStreamReply,
        queue: &Queue,
    ) -> Result<(), ProtocolError> {
        let mut wanted = playback.requested_bytes;
        loop {
            let samples = queue.take((wanted / BYTES_PER_SAMPLE) as usize);
            let bytes: Vec<u8> = samples
                .iter()
                .flatten()
                .flat_map(|level| level.to_le_bytes())
                .collect();
            if !bytes.is_empty() {
                protocol::write_memblock(self.socket.get_mut(), playback.channel, &bytes, 0)?;
            }
            wanted = match protocol::read_command_message(&mut self.socket, self.version)? {
                (_, Command::Request(request)) => request.length,
                _ => 0,
            };
        }
    }

    fn ask<R: CommandReply>(&mut self, command: Command) -> Result<R, ProtocolError> {
        self.sequence += 1;
        protocol::write_command_message(
            self.socket.get_mut(),
            self.sequence,
            &command,
            self.version,
        )?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }
}
