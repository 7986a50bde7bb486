#pragma once

#include "CoreMinimal.h"
#include "TalusNative.h"

class AActor;
class UMaterialInterface;
class UProceduralMeshComponent;
class UTalusDestructibleAsset;

/** Draws a destructible, with one mesh for each piece. A piece that only moves costs no more than its transform. */
class FTalusPieceMeshes
{
public:
	FTalusPieceMeshes(AActor& InActor, const talus::Destructible& InDestructible, UTalusDestructibleAsset& InAsset);

	void ReceiveChunk(const TalusChunkState& Chunk);
	void ReceivePose(const TalusMovedBody& Moved);

	/** Builds the meshes of the pieces whose chunks have changed, and removes those that have none left. */
	void Redraw();

	/** Removes every mesh. It is not left to the destructor, which may run during garbage collection. */
	void Clear();

private:
	struct FPiece
	{
		/** The actor keeps it alive. */
		TWeakObjectPtr<UProceduralMeshComponent> Mesh;
		TMap<uint32, TalusChunkState> Chunks;
	};

	void Build(const FPiece& Piece) const;
	UMaterialInterface* MaterialOf(int32 Surface) const;

	AActor& Actor;
	talus::Destructible Destructible;
	TWeakObjectPtr<UTalusDestructibleAsset> Asset;
	TArray<bool> IsInterior;
	TMap<uint64, FPiece> PiecesByBody;
	TMap<uint32, uint64> BodiesByChunk;
	TSet<uint64> ChangedBodies;
};
