using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Xml;

namespace Stavka
{
	/// <summary>Length-prefixed frames over a non-blocking socket. Any failure throws <see cref="IOException"/>.</summary>
	public sealed class Link
	{
		public const int MaxFrame = 1 << 20;
		const int LingerMicroseconds = 10_000_000, ShortFrame = 40;

		readonly Socket socket;
		readonly Queue<byte[]> unsent = new();
		readonly byte[] inbox;
		readonly int chunk;
		int sentOfHead, readFrom, readTo;
		(string Bytes, JsonObject Message) lastShort;

		/// <summary>The secret that a TCP agent expects in the first frame; null on a Unix socket.</summary>
		public readonly string Token;

		/// <param name="address">The path of a Unix socket, or of a file that holds tcp:PORT:TOKEN for a loopback port.</param>
		public Link(string address)
		{
			try
			{
				EndPoint endPoint;
				if (new FileInfo(address).Length > 0)
				{
					var parts = File.ReadAllText(address).Trim().Split(':');
					if (parts.Length != 3 || parts[0] != "tcp")
						throw new FormatException("that file is not a socket");

					endPoint = new IPEndPoint(IPAddress.Loopback, ushort.Parse(parts[1]));
					Token = parts[2];
					socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
				}
				else
				{
					endPoint = new UnixDomainSocketEndPoint(address);
					socket = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
				}

				socket.Connect(endPoint);
				socket.Blocking = false;
				chunk = Math.Max(1024, socket.SendBufferSize / 4);
			}
			catch (Exception e) when (e is SocketException or IOException or UnauthorizedAccessException or ArgumentException or FormatException or OverflowException)
			{
				socket?.Dispose();
				throw new IOException($"no agent is listening at {address}: {e.Message}");
			}

			inbox = new byte[MaxFrame + 4];
		}

		/// <summary>Whether the agent has yet to take an earlier frame.</summary>
		public bool Backlogged => unsent.Count > 0;

		public void Send(JsonWriter json)
		{
			var frame = new byte[json.Length + 4];
			BitConverter.GetBytes(json.Length).CopyTo(frame, 0);
			json.CopyTo(frame, 4);
			unsent.Enqueue(frame);
			Flush();
		}

		/// <summary>The next message, or null if none is complete after one wait of at most this long.</summary>
		public JsonObject Receive(int waitMilliseconds)
		{
			Flush();
			var message = TakeFrame();
			if (message != null || !socket.Poll((Backlogged ? Math.Min(1, waitMilliseconds) : waitMilliseconds) * 1000, SelectMode.SelectRead))
				return message;

			Buffer.BlockCopy(inbox, readFrom, inbox, 0, readTo - readFrom);
			readTo -= readFrom;
			readFrom = 0;
			var count = socket.Receive(inbox, readTo, inbox.Length - readTo, SocketFlags.None, out var error);
			if (error == SocketError.WouldBlock)
				return null;
			if (error != SocketError.Success || count == 0)
				throw new IOException("the agent closed the connection");

			readTo += count;
			return TakeFrame();
		}

		JsonObject TakeFrame()
		{
			if (readTo - readFrom < 4)
				return null;

			var length = BitConverter.ToInt32(inbox, readFrom);
			if (length < 1 || length > MaxFrame)
				throw new IOException($"the agent sent a frame of {(uint)length} bytes");
			if (readTo - readFrom < 4 + length)
				return null;

			readFrom += 4 + length;
			try
			{
				return Parse(readFrom - length, length);
			}
			catch (Exception e) when (e is XmlException || e is FormatException || e is DecoderFallbackException)
			{
				throw new IOException($"the agent sent invalid JSON: {e.Message}");
			}
		}

		/// <summary>Half of all frames are the same ack, so the short ones are read once.</summary>
		JsonObject Parse(int start, int length)
		{
			if (length > ShortFrame)
				return JsonObject.Parse(inbox, start, length);

			var bytes = Convert.ToBase64String(inbox, start, length);
			if (bytes != lastShort.Bytes)
				lastShort = (bytes, JsonObject.Parse(inbox, start, length));
			return lastShort.Message;
		}

		void Flush()
		{
			// Mono's Send does not return until all is sent, blocking or not, so it is given only what is sure to fit.
			while (unsent.TryPeek(out var frame) && socket.Poll(0, SelectMode.SelectWrite))
			{
				var count = socket.Send(frame, sentOfHead, Math.Min(chunk, frame.Length - sentOfHead), SocketFlags.None, out var error);
				if (error == SocketError.WouldBlock)
					return;
				if (error != SocketError.Success)
					throw new IOException("the agent closed the connection");

				sentOfHead += count;
				if (sentOfHead < frame.Length)
					continue;

				unsent.Dequeue();
				sentOfHead = 0;
			}
		}

		/// <summary>Hangs up off the game's thread, once the agent has taken what is left: a reset could lose it the result.</summary>
		public void Close() => new Thread(() =>
		{
			try
			{
				while (Backlogged && socket.Poll(LingerMicroseconds, SelectMode.SelectWrite))
					Flush();

				socket.Shutdown(SocketShutdown.Send);
				while (socket.Poll(LingerMicroseconds, SelectMode.SelectRead) && socket.Receive(inbox) > 0) { }
			}
			catch (Exception e) when (e is IOException or SocketException)
			{
				OpenRA.Log.Write("debug", $"Stavka: while hanging up: {e.Message}");
			}
			finally
			{
				socket.Dispose();
			}
		}) { IsBackground = true }.Start();
	}
}
