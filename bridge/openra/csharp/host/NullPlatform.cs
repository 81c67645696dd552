using System;
using System.IO;
using OpenRA;
using OpenRA.Graphics;
using OpenRA.Primitives;

namespace Stavka.Host
{
	/// <summary>A window, graphics card, font and sound card that all do nothing.</summary>
	public sealed partial class NullPlatform : IPlatform, IPlatformWindow, IGraphicsContext, IShader, ITexture, IFrameBuffer, IIndexBuffer, IFont, ISoundEngine
	{
		sealed class Vertices<T> : IVertexBuffer<T> where T : struct
		{
			public void Bind() { }
			public void SetData(T[] vertices, int length) { }
			public void SetData(ref T[] vertices, int length) { }
			public void SetData(T[] vertices, int offset, int start, int length) { }
			public void Dispose() { }
		}

		public IPlatformWindow CreateWindow(Size size, WindowMode mode, float scale, int vertices, int indices, int display, GLProfile profile) => this;
		public ISoundEngine CreateSound(string device) => this;
		public IFont CreateFont(byte[] data) => this;
		public FontGlyph CreateGlyph(char c, int size, float deviceScale) => default;
		public void Dispose() { }

		public Size Size => new(1024, 768);
		public IGraphicsContext Context => this;
		public Size NativeWindowSize => Size;
		public Size EffectiveWindowSize => Size;
		public Size SurfaceSize => Size;
		public float NativeWindowScale => 1;
		public float EffectiveWindowScale => 1;
		public int DisplayCount => 1;
		public int CurrentDisplay => 0;
		public bool HasInputFocus => false;
		public bool IsSuspended => true;
		public GLProfile GLProfile => GLProfile.Modern;
		public GLProfile[] SupportedGLProfiles => new[] { GLProfile };
		public event Action<float, float, float, float> OnWindowScaleChanged { add { } remove { } }
		public void PumpInput(IInputHandler inputHandler) { }
		public string GetClipboardText() => "";
		public bool SetClipboardText(string text) => false;
		public void GrabWindowMouseFocus() { }
		public void ReleaseWindowMouseFocus() { }
		public IHardwareCursor CreateHardwareCursor(string name, Size size, byte[] data, int2 hotspot, bool pixelDouble) => null;
		public void SetHardwareCursor(IHardwareCursor cursor) { }
		public void SetWindowTitle(string title) { }
		public void SetRelativeMouseMode(bool mode) { }
		public void SetScaleModifier(float scale) { }

		public string GLVersion => "none";
		public T[] CreateVertices<T>(int size) where T : struct => new T[size];
		public IIndexBuffer CreateIndexBuffer(uint[] indices) => this;
		public ITexture CreateTexture() => this;
		public IFrameBuffer CreateFrameBuffer(Size s) => this;
		public IFrameBuffer CreateFrameBuffer(Size s, Color clearColor) => this;
		public IShader CreateShader(IShaderBindings shaderBindings) => this;
		public void EnableScissor(int x, int y, int width, int height) { }
		public void EnableScissor(Rectangle rect) { }
		public void DisableScissor() { }
		public void Present() { }
		public void DrawPrimitives(PrimitiveType pt, int firstVertex, int numVertices) { }
		public void DrawElements(int numIndices, int offset) { }
		public void Clear() { }
		public void EnableDepthBuffer() { }
		public void DisableDepthBuffer() { }
		public void ClearDepthBuffer() { }
		public void SetBlendMode(BlendMode mode) { }
		public void SetVSyncEnabled(bool enabled) { }

		public void SetBool(string name, bool value) { }
		public void SetVec(string name, float x) { }
		public void SetVec(string name, float x, float y) { }
		public void SetVec(string name, float x, float y, float z) { }
		public void SetTexture(string param, ITexture texture) { }
		public void SetMatrix(string param, float[] mtx) { }
		public void PrepareRender() { }
		public void Bind() { }
		public void Unbind() { }

		public ITexture Texture => this;
		public TextureScaleFilter ScaleFilter { get; set; }
		public void SetData(byte[] colors, int width, int height) { }
		public void SetFloatData(float[] data, int width, int height) { }
		public void SetDataFromReadBuffer(Rectangle rect) { }
		public byte[] GetData() => Array.Empty<byte>();

		public bool Dummy => true;
		public float Volume { get; set; }
		public SoundDevice[] AvailableDevices() => Array.Empty<SoundDevice>();
		public ISoundSource AddSoundSourceFromMemory(byte[] data, int channels, int sampleBits, int sampleRate) => null;
		public ISound Play2D(ISoundSource sound, bool loop, bool relative, WPos pos, float volume, bool attenuateVolume) => null;
		public ISound Play2DStream(Stream stream, int channels, int bits, int rate, bool loop, bool relative, WPos pos, float volume) => null;
		public void PauseSound(ISound sound, bool paused) { }
		public void StopSound(ISound sound) { }
		public void SetAllSoundsPaused(bool paused) { }
		public void StopAllSounds() { }
		public void SetListenerPosition(WPos position) { }
		public void SetSoundVolume(float volume, ISound music, ISound video) { }
		public void SetSoundLooping(bool looping, ISound sound) { }
		public void SetSoundPosition(ISound sound, WPos position) { }
	}
}
