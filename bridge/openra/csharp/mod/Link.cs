using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Xml;

namespace Stavka
{
	/// <summary>Length-prefixed frames over a non-blocking socket. Any failure throws <see cref="IOException"/>.</summary>
	public sealed class Link : IDisposable
	{
		public const int MaxFrame = 1 << 20;

		readonly Socket socket;
		readonly Queue<byte[]> unsent = new();
		readonly byte[] inbox = new byte[MaxFrame + 4];
		int sentOfHead, readFrom, readTo;

		/// <summary>The secret that a TCP agent expects in the first frame; null on a Unix socket.</summary>
		public readonly string Token;

		/// <param name="address">A Unix socket's path, or tcp:PORT:TOKEN for a loopback port.</param>
		public Link(string address)
		{
			EndPoint endPoint;
			if (address.StartsWith("tcp:", StringComparison.Ordinal))
			{
				var parts = address.Split(':');
				endPoint = new IPEndPoint(IPAddress.Loopback, int.Parse(parts[1]));
				Token = parts[2];
				socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
			}
			else
			{
				endPoint = new UnixDomainSocketEndPoint(address);
				socket = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
			}

			try
			{
				socket.Connect(endPoint);
				socket.Blocking = false;
			}
			catch (SocketException e)
			{
				socket.Dispose();
				throw new IOException($"no agent is listening: {e.Message}");
			}
		}

		/// <summary>Whether the agent has yet to take an earlier frame.</summary>
		public bool Backlogged => unsent.Count > 0;

		public void Send(string json)
		{
			var frame = new byte[Encoding.UTF8.GetByteCount(json) + 4];
			BitConverter.GetBytes(frame.Length - 4).CopyTo(frame, 0);
			Encoding.UTF8.GetBytes(json, 0, json.Length, frame, 4);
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
				return JsonObject.Parse(inbox, readFrom - length, length);
			}
			catch (Exception e) when (e is XmlException || e is FormatException || e is DecoderFallbackException)
			{
				throw new IOException($"the agent sent invalid JSON: {e.Message}");
			}
		}

		void Flush()
		{
			while (unsent.TryPeek(out var frame))
			{
				var count = socket.Send(frame, sentOfHead, frame.Length - sentOfHead, SocketFlags.None, out var error);
				if (error != SocketError.Success && error != SocketError.WouldBlock)
					throw new IOException("the agent closed the connection");

				sentOfHead += Math.Max(0, count);
				if (sentOfHead < frame.Length)
					return;

				unsent.Dequeue();
				sentOfHead = 0;
			}
		}

		public void Dispose() => socket.Dispose();
	}
}
