using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;
using UnityObject = UnityEngine.Object;

namespace Talus.Unity
{
    /// <summary>
    /// Draws all of a destructible as one skinned mesh, in one call for each material, with any shader.
    /// Each chunk's bone is the transform of the piece that it is in.
    /// </summary>
    internal sealed class ChunkRenderer : IDisposable
    {
        private readonly Dictionary<BodyId, Follower> pieces = new Dictionary<BodyId, Follower>();
        private readonly HashSet<BodyId> unused = new HashSet<BodyId>();
        private readonly Followers followers;
        private readonly Destructible destructible;
        private readonly Transform root;
        private readonly Transform nowhere;
        private readonly Mesh assetMesh;
        private readonly int assetChunks;
        private readonly Bounds assetBounds;
        private ChunkState[] chunks = Array.Empty<ChunkState>();
        private Transform[] bones;
        private Mesh grownMesh;
        private readonly Vector3 scale;

        public ChunkRenderer(Component owner, Followers followers, Destructible destructible, Mesh assetMesh,
            in AssetInfo asset)
        {
            (this.followers, this.destructible, this.assetMesh) = (followers, destructible, assetMesh);
            assetChunks = (int)asset.Chunks;
            assetBounds.SetMinMax(asset.BoundsMin, asset.BoundsMax);
            bones = new Transform[assetChunks];
            scale = destructible.GetDef().Scale;

            // Not below the owner, whose scale would shear the pieces as they turn.
            root = new GameObject($"{owner.name} (chunks)").transform;
            SceneManager.MoveGameObjectToScene(root.gameObject, owner.gameObject.scene);
            root.position = owner.transform.position;
            nowhere = Child("Removed");
            nowhere.localScale = Vector3.zero;
            Renderer = Child("Renderer").gameObject.AddComponent<SkinnedMeshRenderer>();
            Renderer.gameObject.layer = owner.gameObject.layer;
            // Unity turns triangles over by the renderer's scale, and not by the bones'.
            Renderer.transform.localScale = new Vector3(scale.x * scale.y * scale.z < 0 ? -1 : 1, 1, 1);
            Renderer.quality = SkinQuality.Bone1;
            Renderer.sharedMesh = assetMesh;
        }

        public SkinnedMeshRenderer Renderer { get; }

        /// <summary>Some chunk has gone to another piece.</summary>
        public bool IsStale { get; set; } = true;

        /// <summary>Null for a chunk that is in no one piece.</summary>
        public Transform PieceOf(int chunk) => bones[chunk] == nowhere ? null : bones[chunk];

        public void Refresh()
        {
            if (!IsStale || root == null) return;
            IsStale = false;
            var states = destructible.GetChunks(ref chunks);
            if (states.Length != bones.Length) Remesh(states.Length);
            foreach (var body in pieces.Keys) unused.Add(body);
            for (var at = 0; at < states.Length; at++)
            {
                bones[at] = states[at].Body.IsNull ? nowhere : Piece(states[at]).Transform;
            }
            Renderer.bones = bones;
            foreach (var body in unused)
            {
                pieces.Remove(body, out var gone);
                followers.Remove(gone);
                UnityObject.Destroy(gone.Transform.gameObject);
            }
            unused.Clear();
            FitBounds();
        }

        /// <summary>Each piece counts as the whole asset, which is cheap and never too small.</summary>
        public void FitBounds()
        {
            if (root == null) return;
            var (frame, size) = (Renderer.transform, Vector3.one * Vector3.Scale(assetBounds.size, scale).magnitude);
            var (bounds, isFirst) = (default(Bounds), true);
            foreach (var piece in pieces.Values)
            {
                var around =
                    new Bounds(frame.InverseTransformPoint(piece.Transform.TransformPoint(assetBounds.center)), size);
                if (isFirst) bounds = around;
                else bounds.Encapsulate(around);
                isFirst = false;
            }
            Renderer.localBounds = bounds;
        }

        public bool HasMoved()
        {
            var hasMoved = false;
            foreach (var piece in pieces.Values) hasMoved |= piece.TakeWasDrawn();
            return hasMoved;
        }

        public void Dispose()
        {
            foreach (var piece in pieces.Values) followers.Remove(piece);
            if (grownMesh != null) Lifetime.Destroy(grownMesh);
            if (root != null) Lifetime.Destroy(root.gameObject);
        }

        private Follower Piece(in ChunkState chunk)
        {
            var isKnown = pieces.TryGetValue(chunk.Body, out var piece);
            unused.Remove(chunk.Body);
            if (isKnown && piece.Offset.Equals((Vector3)chunk.Offset)) return piece;
            var body = destructible.World.Get(chunk.Body);
            if (!isKnown)
            {
                var transform = Child("Piece");
                transform.localScale = scale;
                pieces.Add(chunk.Body, piece = followers.Add(new Follower(transform, body, default)));
            }
            piece.Offset = chunk.Offset;
            piece.Jump(body.GetState().Pose);
            return piece;
        }

        // Chunks that are cut while the game runs are not in the asset's mesh.
        private void Remesh(int count)
        {
            if (grownMesh != null) Lifetime.Destroy(grownMesh);
            (bones, grownMesh) = (new Transform[count], null);
            if (count != assetChunks)
            {
                destructible.GetMesh(Constants.NoIndex, out var vertices, out var triangles);
                grownMesh = ChunkMesh.Create(vertices, triangles, assetMesh.subMeshCount, count);
            }
            Renderer.sharedMesh = grownMesh != null ? grownMesh : assetMesh;
        }

        private Transform Child(string name)
        {
            var child = new GameObject(name).transform;
            child.SetParent(root, false);
            return child;
        }
    }
}
